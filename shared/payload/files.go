package payload

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
	"unicode"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// CheckFileName refuses a name that could lead out of a folder.
func CheckFileName(name string) error {
	isBarred := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !fs.ValidPath(name) || name == "." || strings.ContainsFunc(name, isBarred) || len(name) >= protocol.MaxNameBytes {
		return refusal.New(refusal.Invalid, `a file's name must be a relative path such as "report.pdf" or "charts/a.png", under %d bytes, with no "..", \ or control character; not %.80q`,
			protocol.MaxNameBytes, name)
	}
	return nil
}

// CheckFileCount refuses more files than a fact can name.
func CheckFileCount(count int) error {
	if count > protocol.MaxFiles {
		return refusal.New(refusal.TooLarge, "a fact has at most %d files; put more in an archive", protocol.MaxFiles)
	}
	return nil
}

// Folder gathers the files of several facts under names that do not clash, even where a file system ignores case. Its zero value is empty.
type Folder struct {
	Files []protocol.File

	names   map[string]bool             // true for a file, and false for a folder above one
	added   map[[2]string]protocol.File // by first name and hash
	renamed map[string]int              // the last number that each name was given
}

// Add returns the files under the names that they now have. A second "a.txt" becomes "2-a.txt", unless it has the same bytes as the first.
func (f *Folder) Add(files ...protocol.File) (named []protocol.File) {
	if f.names == nil && len(files) > 0 {
		f.names, f.added, f.renamed = map[string]bool{}, map[[2]string]protocol.File{}, map[string]int{}
	}
	for _, file := range files {
		key := [2]string{file.Name, file.SHA256}
		if _, ok := f.added[key]; !ok {
			for first := file.Name; !f.take(strings.ToLower(file.Name)); {
				f.renamed[first]++
				file.Name = strconv.Itoa(f.renamed[first]+1) + "-" + first
			}
			f.added[key], f.Files = file, append(f.Files, file)
		}
		named = append(named, f.added[key])
	}
	return named
}

func (f *Folder) take(name string) bool {
	_, taken := f.names[name]
	var above []string
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		taken, above = taken || f.names[dir], append(above, dir)
	}
	if taken {
		return false
	}
	f.names[name] = true
	for _, dir := range above {
		f.names[dir] = false
	}
	return true
}
