package signing

import (
	"context"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"toolgate/internal/call/secrets"
)

// failurePause is how long a failure to read the secret is remembered. Anyone may ask for the public keys,
// and must not cause a request to Secrets Manager each time.
const failurePause = 5 * time.Second

// Signer signs with the keys that are stored now. It reads none until it is first used, and is safe for
// concurrent use.
type Signer struct {
	// Secrets is asked for SecretName.
	Secrets secrets.Source
	// DataDir, unless it is "", has the file that is used while there is no such secret.
	DataDir string

	loaded  atomic.Pointer[loadedKeys]
	failure atomic.Pointer[readFailure]
	file    atomic.Pointer[readFile]
}

// loadedKeys is what was made of the stored text.
type loadedKeys struct {
	text   string
	keys   *Keys
	signer jose.Signer
}

// readFile is the data folder's file as it was last read.
type readFile struct {
	info fs.FileInfo
	text string
}

type readFailure struct {
	err   error
	until time.Time
}

// Sign returns a JWT with a JSON object as its claims.
func (s *Signer) Sign(ctx context.Context, claims []byte) (string, error) {
	loaded, err := s.load(ctx)
	if err != nil {
		return "", err
	}
	signed, err := loaded.signer.Sign(claims)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

// PublicKeys returns the JSON Web Key Set that upstreams verify with. If no keys were made, the error is a
// *secrets.MissingError.
func (s *Signer) PublicKeys(ctx context.Context) ([]byte, error) {
	loaded, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	return json.Marshal(loaded.keys.Public())
}

func (s *Signer) load(ctx context.Context) (*loadedKeys, error) {
	text, err := s.read(ctx)
	if err != nil {
		return nil, explain(err)
	}
	if known := s.loaded.Load(); known != nil && known.text == text {
		return known, nil
	}

	keys, err := Decode(text)
	if err != nil {
		return nil, err
	}
	options := (&jose.SignerOptions{}).WithType("JWT")
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: keys.Current}, options)
	if err != nil {
		return nil, err
	}

	loaded := &loadedKeys{text: text, keys: keys, signer: signer}
	s.loaded.Store(loaded)
	return loaded, nil
}

func (s *Signer) read(ctx context.Context) (string, error) {
	text, err := s.readSecret(ctx)
	if secrets.IsMissing(err) && s.DataDir != "" {
		return s.readDataFolder(ctx)
	}
	return text, err
}

// readDataFolder looks at the file each time, but reads it only if it has changed.
func (s *Signer) readDataFolder(ctx context.Context) (string, error) {
	folder := DataFolder(s.DataDir)
	info, err := os.Stat(folder.path())
	if err != nil {
		return folder.Read(ctx) // This words the failure.
	}
	last := s.file.Load()
	if last != nil && os.SameFile(last.info, info) && last.info.ModTime().Equal(info.ModTime()) {
		return last.text, nil
	}

	text, err := folder.Read(ctx)
	// A file's time is coarse, so one that has just been written could change again and keep it.
	if err == nil && time.Since(info.ModTime()) > 2*time.Second {
		s.file.Store(&readFile{info: info, text: text})
	}
	return text, err
}

func (s *Signer) readSecret(ctx context.Context) (string, error) {
	// Round(0) selects the wall clock, which also runs while a Lambda function is frozen.
	now := time.Now().Round(0)
	if failure := s.failure.Load(); failure != nil && now.Before(failure.until) {
		return "", failure.err
	}

	text, err := s.Secrets.Get(ctx, SecretName)
	// That one caller has hung up, or run out of time, says nothing of the next.
	if err != nil && ctx.Err() == nil {
		s.failure.Store(&readFailure{err: err, until: now.Add(failurePause)})
	}
	return text, err
}
