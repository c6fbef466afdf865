package token

import (
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

func TestOnlyKnownFormsAreRead(t *testing.T) {
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"scopes": []string{"a:b:read"}}).SignedString([]byte("key"))
	if err != nil {
		t.Fatal(err)
	}
	for prefix, read := range map[string]bool{"": true, "oit_": true, "other_": false} {
		if info := Inspect(prefix + signed); (info.Scopes != nil) != read {
			t.Errorf("with the prefix %q: got %+v", prefix, info)
		}
	}
}
