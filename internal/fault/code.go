package fault

// A Code is a google.rpc status code. Origin's HTTP statuses are ambiguous (a
// failed precondition is a 400), so only the code is ever branched on.
type Code int64

// The codes that this server tells apart.
const (
	Cancelled          Code = 1
	Unknown            Code = 2
	InvalidArgument    Code = 3
	DeadlineExceeded   Code = 4
	NotFound           Code = 5
	AlreadyExists      Code = 6
	PermissionDenied   Code = 7
	ResourceExhausted  Code = 8
	FailedPrecondition Code = 9
	Aborted            Code = 10
	OutOfRange         Code = 11
	Unavailable        Code = 14
	Unauthenticated    Code = 16
)

// A Category is the kind of failure that a client is told of.
type Category string

// The hosted server's categories.
const (
	CategoryNotFound        Category = "not_found"
	CategoryForbidden       Category = "forbidden"
	CategoryQuotaExceeded   Category = "quota_exceeded"
	CategoryConflict        Category = "conflict"
	CategoryValidationError Category = "validation_error"
	CategoryUpstreamFailure Category = "upstream_failure"
)

// Category returns the category that c falls in.
func (c Code) Category() Category {
	switch c {
	case NotFound:
		return CategoryNotFound
	case PermissionDenied, Unauthenticated:
		return CategoryForbidden
	case ResourceExhausted:
		return CategoryQuotaExceeded
	case AlreadyExists, FailedPrecondition, Aborted:
		return CategoryConflict
	case InvalidArgument, OutOfRange:
		return CategoryValidationError
	default:
		return CategoryUpstreamFailure
	}
}
