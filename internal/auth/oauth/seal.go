package oauth

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

// A kind is a sort of sealed value. It starts the value's text, and is sealed
// with it, so that one sort cannot be passed off as another.
type kind[T any] string

const (
	clientID     kind[registration] = "omcp_client_"
	consentForm  kind[request]      = "omcp_consent_"
	signInCookie kind[request]      = "omcp_signin_"
	authCode     kind[ticket]       = "omcp_code_"
	accessToken  kind[ticket]       = "omcp_access_"
	refreshToken kind[ticket]       = "omcp_refresh_"
)

// encoding is strict, so that a value has only one spelling.
var encoding = base64.RawURLEncoding.Strict()

// A sealer encrypts and authenticates values, for any replica to open.
type sealer struct{ cipher.AEAD }

func newSealer(key []byte) sealer {
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err) // The key is not of 32 bytes.
	}
	aead, _ := cipher.NewGCMWithRandomNonce(block) // It takes any AES.
	return sealer{aead}
}

type envelope[T any] struct {
	Value   T     `json:"v"`
	Expires int64 `json:"e"`
}

func (k kind[T]) seal(s sealer, value T, life time.Duration) string {
	plain, _ := json.Marshal(envelope[T]{value, time.Now().Add(life).UnixMilli()}) // Each kind is plain data.
	return string(k) + encoding.EncodeToString(s.Seal(nil, nil, plain, []byte(k)))
}

// open returns the value, if text is one of this kind that has not expired.
func (k kind[T]) open(s sealer, text string) (value T, ok bool) {
	encoded, ok := strings.CutPrefix(text, string(k))
	sealed, err := encoding.DecodeString(encoded)
	if !ok || err != nil {
		return value, false
	}
	var e envelope[T]
	plain, err := s.Open(nil, nil, sealed, []byte(k))
	if err != nil || json.Unmarshal(plain, &e) != nil || time.Now().UnixMilli() >= e.Expires {
		return value, false
	}
	return e.Value, true
}

// digest is PKCE's S256. It also stands in for a client's long ID.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return encoding.EncodeToString(sum[:])
}
