package bolt

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"toolgate/internal/state/store"
)

// A spool is a series of frames. Each is a header, and then an item's key and value as the table encodes them. The
// header has these offsets, of 4 bytes each, big-endian.
const (
	frameSumOffset    = 0 // A CRC-32 of the rest of the frame.
	keyLengthOffset   = 4
	valueLengthOffset = 8
	frameHeaderBytes  = 12
)

// spoolFile is not safe for concurrent use.
type spoolFile struct {
	file *os.File
	size int64
	// mayBeFull is whether an append has failed since checkRoom last found room.
	mayBeFull bool
}

// openSpoolFile also returns the items that a killed process has left there, oldest first. If the file ends in
// something else, it is kept under another name, and a new one gets the items before that.
func openSpoolFile(path string, log *slog.Logger) (*spoolFile, []store.Item, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	items, size := decodeFrames(data)
	if size < len(data) {
		aside := damagedName(path)
		if err := os.WriteFile(aside, data, 0o600); err != nil {
			return nil, nil, err
		}
		log.Error("the newest calls are damaged, and are left out", "from_byte", size, "kept_as", aside)
	}

	spool := &spoolFile{size: int64(size)}
	return spool, items, spool.open(path)
}

func (f *spoolFile) open(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := file.Truncate(f.size); err != nil {
		return errors.Join(err, file.Close())
	}
	f.file = file
	return nil
}

// close removes the file if it is empty.
func (f *spoolFile) close() error {
	err := f.file.Close()
	if err == nil && f.size == 0 {
		return os.RemoveAll(f.file.Name())
	}
	return err
}

// append writes all of the items or none.
func (f *spoolFile) append(items []store.Item) error {
	var frames []byte
	for _, it := range items {
		frames = appendFrame(frames, it)
	}
	if _, err := f.file.WriteAt(frames, f.size); err != nil {
		f.mayBeFull = true
		return errors.Join(err, f.file.Truncate(f.size))
	}
	f.size += int64(len(frames))
	return nil
}

func (f *spoolFile) empty() error {
	if err := f.file.Truncate(0); err != nil {
		return err
	}
	f.size = 0
	return nil
}

// checkRoom is Table.CheckRoom for an empty spool, except that it replaces a file that has been deleted.
func (f *spoolFile) checkRoom() error {
	if deleted := f.file; isMissing(deleted.Name()) {
		if err := f.open(deleted.Name()); err != nil {
			return err
		}
		_ = deleted.Close() // It holds nothing.
	}
	if !f.mayBeFull {
		return nil
	}

	err := errors.Join(f.append([]store.Item{newFiller()}), f.empty())
	f.mayBeFull = err != nil
	return err
}

func appendFrame(frames []byte, it store.Item) []byte {
	key := encodeKey(it.Key)
	value := encodeItem(it)

	start := len(frames)
	frames = slices.Grow(frames, frameHeaderBytes+len(key)+len(value))
	frames = append(frames, make([]byte, frameHeaderBytes)...)
	frames = append(append(frames, key...), value...)

	frame := frames[start:]
	binary.BigEndian.PutUint32(frame[keyLengthOffset:], uint32(len(key)))
	binary.BigEndian.PutUint32(frame[valueLengthOffset:], uint32(len(value)))
	binary.BigEndian.PutUint32(frame[frameSumOffset:], crc32.ChecksumIEEE(frame[keyLengthOffset:]))
	return frames
}

// decodeFrames returns the items up to the first frame that is cut short or damaged, and how many bytes those take.
func decodeFrames(data []byte) ([]store.Item, int) {
	var items []store.Item
	rest := data
	for len(rest) >= frameHeaderBytes {
		keyEnd := frameHeaderBytes + int64(binary.BigEndian.Uint32(rest[keyLengthOffset:]))
		end := keyEnd + int64(binary.BigEndian.Uint32(rest[valueLengthOffset:]))
		if end > int64(len(rest)) {
			break
		}
		if crc32.ChecksumIEEE(rest[keyLengthOffset:end]) != binary.BigEndian.Uint32(rest[frameSumOffset:]) {
			break
		}

		partition, sort, _ := strings.Cut(string(rest[frameHeaderBytes:keyEnd]), keySeparator)
		items = append(items, decodeItem(store.Key{Partition: partition, Sort: sort}, rest[keyEnd:end]))
		rest = rest[end:]
	}
	return items, len(data) - len(rest)
}
