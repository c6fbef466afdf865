package edit

import (
	"iter"
	"strings"
)

// A Mode is git's mode of an entry in a tree. Zero stands for no entry.
type Mode uint32

// The modes that git has.
const (
	Folder     Mode = 0o040000
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// String names what has the mode.
func (m Mode) String() string {
	switch m {
	case Folder:
		return "folder"
	case Symlink:
		return "symbolic link"
	case Submodule:
		return "submodule"
	}
	return "file"
}

// An Entry is a file, link, submodule or folder.
type Entry struct {
	Mode Mode
	SHA  string
	Size int64
	// Listed is set on a folder whose entries are all in the Tree.
	Listed bool
}

// A Tree is the part of a commit's tree that has been read, by path.
type Tree map[string]Entry

// Parent returns the folder that a path is in. The root is "".
func Parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// Ancestors yields the folders above a path, nearest first, bar the root.
func Ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := Parent(path); folder != "" && yield(folder); {
			folder = Parent(folder)
		}
	}
}
