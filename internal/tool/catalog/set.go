package catalog

const (
	setWords = 8
	maxTools = setWords * 64
)

// A Set is some of a catalog's tools, by their place in it.
type Set [setWords]uint64

func (s *Set) add(i int) { s[i/64] |= 1 << (i % 64) }

func (s *Set) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s *Set) addAll(other Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *Set) keepOnly(other Set) {
	for i := range s {
		s[i] &= other[i]
	}
}

func (s *Set) removeAll(other Set) {
	for i := range s {
		s[i] &^= other[i]
	}
}
