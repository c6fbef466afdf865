package edit

// A Request is all that one commit is to change. Its parts apply in the order
// of its fields, each to what the last has left.
type Request struct {
	// Everywhere is tried on each of Candidates, and must match in one at least.
	Everywhere *Replacement
	Candidates []string

	Suggestions []Suggestion
	Patch       *Patch
	// Files are moved and deleted all at once, and then edited under their new paths.
	Files []FileEdit

	// Pinned says that the caller named the commit that it read. Without that,
	// whole content could undo what someone else has pushed since.
	Pinned bool
	// ReadLimit is how much of a file one read returns, or 0 for no limit. Content
	// for a larger file may be only the first piece of a read.
	ReadLimit int
}

// A FileEdit changes one file, or moves or deletes one folder.
type FileEdit struct {
	Path string
	// From is what to move to Path.
	From   string
	Delete bool
	// Content is the whole file: text, which takes the file's encoding and line
	// endings, or if Exact, bytes.
	Content      *string
	Exact        bool
	Replacements []Replacement
	// Mode is zero to keep the file's.
	Mode Mode
	// Overwrite allows what would otherwise be taken for an accident.
	Overwrite bool
}

// Needs says what must be read of the tree before a request can be planned.
type Needs struct {
	// Paths need the folder that they are in listed, or the nearest one that exists.
	Paths []string
	// Subtrees are those of Paths that, if they are folders, need all below them listed.
	Subtrees []string
	// Contents are those of Paths whose content the plan will probably ask for.
	Contents []string
}

// Needs returns what the request needs. Paths may repeat.
func (r *Request) Needs() Needs {
	var n Needs
	read := func(paths ...string) { n.Paths, n.Contents = append(n.Paths, paths...), append(n.Contents, paths...) }
	read(r.Candidates...)
	for _, suggestion := range r.Suggestions {
		read(suggestion.Path)
	}
	if r.Patch != nil {
		for _, file := range r.Patch.files {
			read(patchedPaths(file)...)
		}
	}
	for _, file := range r.Files {
		if file.From != "" {
			read(file.From)
			// What a folder lands on may have any of its paths.
			n.Paths, n.Subtrees = append(n.Paths, file.Path), append(n.Subtrees, file.From, file.Path)
			continue
		}
		if read(file.Path); file.Delete {
			n.Subtrees = append(n.Subtrees, file.Path)
		}
	}
	return n
}
