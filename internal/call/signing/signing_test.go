package signing_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"toolgate/internal/call/secrets"
	"toolgate/internal/call/signing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// moment is what an instance signs and publishes while it has one state of the keys.
type moment struct {
	token     string
	published []byte
}

func momentOf(t *testing.T, signer *signing.Signer) moment {
	t.Helper()
	token, err := signer.Sign(t.Context(), []byte(`{"sub":"ada"}`))
	must(t, err)
	published, err := signer.PublicKeys(t.Context())
	must(t, err)
	if strings.Contains(string(published), `"d"`) {
		t.Fatal("a private key is published")
	}
	return moment{token: token, published: published}
}

func (m moment) accepts(t *testing.T, other moment) bool {
	t.Helper()
	var set jose.JSONWebKeySet
	must(t, json.Unmarshal(m.published, &set))
	signed, err := jose.ParseSignedCompact(other.token, []jose.SignatureAlgorithm{jose.ES256})
	must(t, err)
	_, err = signed.Verify(set)
	return err == nil
}

func TestKeysOverlapByOneRotationEachWay(t *testing.T) {
	t.Parallel()
	folder := signing.DataFolder(t.TempDir())
	signer := &signing.Signer{Secrets: secrets.Static{}, DataDir: string(folder)}
	_, err := signing.Create(t.Context(), folder)
	must(t, err)

	now := time.Now()
	moments := []moment{momentOf(t, signer)}
	for range 3 {
		_, err := signing.Rotate(t.Context(), folder, now)
		must(t, err)
		moments = append(moments, momentOf(t, signer))
		now = now.Add(signing.RotationPause)
	}
	for i, verifying := range moments {
		for j, signed := range moments {
			areNeighbours := max(i-j, j-i) <= 1
			if verifying.accepts(t, signed) != areNeighbours {
				t.Errorf("the keys after %d rotations, and a token after %d: want %t", i, j, areNeighbours)
			}
		}
	}

	_, err = signing.Replace(t.Context(), folder)
	must(t, err)
	if momentOf(t, signer).accepts(t, moments[3]) {
		t.Error("a replaced key is still published")
	}
}

func TestARefusedChangeLeavesTheFileAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	folder := signing.DataFolder(dir)
	_, err := signing.Create(t.Context(), folder)
	must(t, err)
	now := time.Now()
	_, err = signing.Rotate(t.Context(), folder, now)
	must(t, err)
	before, err := folder.Read(t.Context())
	must(t, err)

	if _, err := signing.Create(t.Context(), folder); !errors.Is(err, signing.ErrExists) {
		t.Errorf("creating again gave %v", err)
	}
	if _, err := signing.Rotate(t.Context(), folder, now.Add(59*time.Minute)); err == nil {
		t.Error("two rotations within an hour were allowed")
	}

	after, err := folder.Read(t.Context())
	must(t, err)
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	info, err := os.Stat(files[0])
	must(t, err)
	if after != before || len(files) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("changed: %t, files: %v, mode: %v", after != before, files, info.Mode())
	}
}

func TestDecodeRefusesWhatCannotSignAndQuotesNothing(t *testing.T) {
	t.Parallel()
	keys, err := signing.NewKeys()
	must(t, err)
	good, err := keys.Encode()
	must(t, err)
	public := keys.Next.Public()
	keys.Next = &public
	withPublicKey, err := keys.Encode()
	must(t, err)

	for _, text := range []string{"", "null", "{}", good[:len(good)/2], withPublicKey, `{"current":{"kty":"hush"}}`} {
		_, err := signing.Decode(text)
		if err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%.30q: got %v", text, err)
		}
	}
	_, err = signing.Decode(strings.ReplaceAll(good, "\n", "\r\n"))
	must(t, err)
}

// failingSource counts how often it is asked.
type failingSource struct {
	secrets.Static
	asked int
}

var errOutage = errors.New("an outage")

func (s *failingSource) Get(context.Context, string) (string, error) {
	s.asked++
	return "", errOutage
}

// Other instances sign with the secret, so keys from this one's folder would be refused.
func TestAnOutageIsNotRepeatedAndUsesNoOtherKeys(t *testing.T) {
	t.Parallel()
	folder := signing.DataFolder(t.TempDir())
	_, err := signing.Create(t.Context(), folder)
	must(t, err)
	source := &failingSource{}
	signer := &signing.Signer{Secrets: source, DataDir: string(folder)}

	for range 20 {
		if _, err := signer.PublicKeys(t.Context()); !errors.Is(err, errOutage) {
			t.Fatalf("got %v", err)
		}
	}
	if source.asked != 1 {
		t.Errorf("the source was asked %d times", source.asked)
	}
}

func TestAFileThatWasReadLongAgoIsStillWatched(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "signing-keys.json")
	signer := &signing.Signer{Secrets: secrets.Chain{secrets.Folder(t.TempDir())}, DataDir: dir}
	longAgo := time.Now().Add(-time.Hour)
	replace := func() moment {
		_, err := signing.Replace(t.Context(), signing.DataFolder(dir))
		must(t, err)
		must(t, os.Chtimes(path, longAgo, longAgo))
		return momentOf(t, signer)
	}

	first := replace()
	if second := replace(); second.accepts(t, first) {
		t.Error("the replaced keys are still in use")
	}
	must(t, os.Remove(path))
	if _, err := signer.Sign(t.Context(), []byte("{}")); !secrets.IsMissing(err) {
		t.Errorf("without the file, signing gives %v", err)
	}
}
