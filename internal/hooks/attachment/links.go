package attachment

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// continuation matches text that would make an address a longer one.
// Punctuation at the very end belongs to the sentence.
var continuation = regexp.MustCompile(`^[.,;:!?]*[\w/%&=+#@-]`)

// Mentions reports whether text holds address whole, not as the start of another.
func Mentions(text, address string) bool {
	// In an HTML tag, an address has its ampersands escaped.
	for _, spelling := range []string{address, strings.ReplaceAll(address, "&", "&amp;")} {
		for _, rest, found := strings.Cut(text, spelling); found; _, rest, found = strings.Cut(rest, spelling) {
			if !continuation.MatchString(rest) {
				return true
			}
		}
	}
	return false
}

// Expiry returns when a signed address stops working, and whether it says.
func Expiry(u *url.URL) (time.Time, bool) {
	query := u.Query()
	for _, vendor := range []string{"X-Amz-", "X-Goog-"} {
		signed, badDate := time.Parse("20060102T150405Z", query.Get(vendor+"Date"))
		seconds, badLife := strconv.ParseInt(query.Get(vendor+"Expires"), 10, 32)
		if badDate == nil && badLife == nil {
			return signed.Add(time.Duration(seconds) * time.Second), true
		}
	}
	unix, err := strconv.ParseInt(query.Get("Expires"), 10, 64)
	return time.Unix(unix, 0).UTC(), err == nil
}
