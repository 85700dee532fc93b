package bolt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"

	"go.etcd.io/bbolt"
)

// Each of a bbolt file's first two pages holds a header, which bbolt calls a meta page. The two are
// written in turn, and have these offsets.
const (
	summedOffset    = 16 // The checksum covers all from here up to itself.
	pageSizeOffset  = 24 // 4 bytes
	freeListOffset  = 48 // 8 bytes
	pageCountOffset = 56 // 8 bytes
	checksumOffset  = 72 // 8 bytes
	fileHeaderBytes = 80
)

// checkHeaders refuses the damage that bbolt would pass over. It takes an empty file for a new one,
// does not look at a file's length, and makes do with one header, which may be the older.
func checkHeaders(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	first, err := readHeader(file, 0)
	if err != nil {
		return err
	}
	second, err := readHeader(file, first.pageSize)
	if err != nil {
		return err
	}

	info, err := file.Stat()
	if err != nil {
		return err
	}
	needed := max(first.pageCount, second.pageCount) * first.pageSize
	if info.Size() < needed {
		return fmt.Errorf("%w: it was cut short, to %d of its %d bytes", ErrUnreadable, info.Size(), needed)
	}
	return nil
}

// fileHeader is what a header says of the file's length.
type fileHeader struct {
	pageSize  int64
	pageCount int64
}

func readHeader(file *os.File, offset int64) (fileHeader, error) {
	raw := make([]byte, fileHeaderBytes)
	_, err := file.ReadAt(raw, offset)
	if errors.Is(err, io.EOF) {
		return fileHeader{}, fmt.Errorf("%w: it is empty, or was cut short", ErrUnreadable)
	}
	if err != nil {
		return fileHeader{}, err
	}

	sum := fnv.New64a()
	sum.Write(raw[summedOffset:checksumOffset])
	if sum.Sum64() != binary.NativeEndian.Uint64(raw[checksumOffset:]) {
		return fileHeader{}, fmt.Errorf("%w: the header at byte %d fails its checksum", ErrUnreadable, offset)
	}
	return fileHeader{
		pageSize:  int64(binary.NativeEndian.Uint32(raw[pageSizeOffset:])),
		pageCount: int64(binary.NativeEndian.Uint64(raw[pageCountOffset:])),
	}, nil
}

// checkFreeList returns how many pages the list of the free ones takes. It must come before each commit, as bbolt
// checks that list only when it opens the file. From junk there it would free billions of pages, and run out of memory.
func (t *Table) checkFreeList(tx *bbolt.Tx) (int, error) {
	const headerPages = 2
	headerPage := (tx.ID() - 1) % headerPages

	var raw [8]byte
	if _, err := t.file.ReadAt(raw[:], int64(headerPage*t.db.Info().PageSize+freeListOffset)); err != nil {
		return 0, fmt.Errorf("%w: its header cannot be read: %w", ErrUnreadable, err)
	}
	page, err := tx.Page(int(binary.NativeEndian.Uint64(raw[:])))
	if err != nil {
		return 0, err
	}
	if page == nil || page.Type != "freelist" {
		return 0, fmt.Errorf("%w: it has lost its list of free pages", ErrUnreadable)
	}
	return 1 + page.OverflowCount, nil
}
