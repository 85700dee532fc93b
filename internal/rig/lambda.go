package rig

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/aws/aws-lambda-go/events"
)

// Function is one instance of a Lambda function, under AWS's emulator.
type Function struct {
	*Process
	// turn keeps invocations from overlapping, as they never do on one instance.
	turn sync.Mutex
}

// StartFunction starts the emulator, which starts the bootstrap at the first invocation.
func StartFunction(bootstrap string, env []string, output io.Writer) (*Function, error) {
	addr := FreeAddr()
	p, err := Start(addr, env, output, Emulator.Path(), "--log-level", "error",
		"--runtime-interface-emulator-address", addr, "--runtime-api-address", FreeAddr(), bootstrap)
	return &Function{Process: p}, err
}

// Invoke sends an event. A timeout or a failed invocation is an error.
func (f *Function) Invoke(event []byte) (reply events.APIGatewayV2HTTPResponse, err error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	resp, err := http.Post(f.URL+"/2015-03-31/functions/function/invocations", "application/json", bytes.NewReader(event))
	if err != nil {
		return reply, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || json.Unmarshal(body, &reply) != nil || reply.StatusCode == 0 {
		return reply, fmt.Errorf("the invocation failed: %.500s", body)
	}
	return reply, nil
}

// ServeHTTP stands in for API Gateway.
func (f *Function) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RawPath: r.URL.EscapedPath(), RawQueryString: r.URL.RawQuery, Headers: map[string]string{"host": r.Host},
		Body: base64.StdEncoding.EncodeToString(body), IsBase64Encoded: true,
	}
	event.RequestContext.DomainName, event.RequestContext.HTTP.Method = r.Host, r.Method
	for name, values := range r.Header {
		event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
	}
	data, _ := json.Marshal(event)
	reply, err := f.Invoke(data)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	for name, value := range reply.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(reply.StatusCode)
	_, _ = io.WriteString(w, reply.Body)
}
