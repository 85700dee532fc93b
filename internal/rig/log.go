package rig

import (
	"bytes"
	"sync"
)

// Log collects output. Several goroutines may write to it and read it at once. The zero value is
// an empty log.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// Write adds to the log, and never fails.
func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

// String returns all that has been written so far.
func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
