package fault

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// A Panic is what may be logged of a recovered panic.
type Panic struct {
	// Reason quotes only the runtime's own values: any other could hold a
	// caller's text.
	Reason string
	Stack  string
}

// Recovered describes the value of recover, in the goroutine that recovered it.
// A Panic that was passed on from another goroutine keeps its stack.
func Recovered(value any) *Panic {
	switch value := value.(type) {
	case *Panic:
		return value
	case runtime.Error:
		return &Panic{value.Error(), string(debug.Stack())}
	}
	return &Panic{fmt.Sprintf("a value of type %T", value), string(debug.Stack())}
}
