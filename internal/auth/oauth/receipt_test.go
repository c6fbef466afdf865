package oauth_test

import (
	"crypto/ed25519"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

func TestBadReceiptsMintNothing(t *testing.T) {
	set := func(claim string, value any) func(*receipt) { return func(r *receipt) { r.claims[claim] = value } }
	expiring := func(in time.Duration) func(*receipt) {
		return func(r *receipt) { r.claims["exp"] = time.Now().Add(in).Unix() }
	}
	signedBy := func(method jwt.SigningMethod, key func(*receipt) any) func(*receipt) {
		return func(r *receipt) { r.Method, r.Header["alg"], r.key = method, method.Alg(), key(r) }
	}
	each(t, map[string]func(*receipt){
		"another key":          func(r *receipt) { r.key = newKey() },
		"an unknown key":       func(r *receipt) { r.key, r.Header["kid"] = newKey(), "other" },
		"no signature":         signedBy(jwt.SigningMethodNone, func(*receipt) any { return jwt.UnsafeAllowNoneSignatureType }),
		"public key as secret": signedBy(jwt.SigningMethodHS256, func(r *receipt) any { return []byte(r.key.(ed25519.PrivateKey)[32:]) }),
		"another type":         func(r *receipt) { r.Header["typ"] = "origin-installation-receipt+jwt" },
		"another issuer":       set("iss", "https://other.example/v1/origin"),
		"another audience":     set("aud", "app_2"),
		"another installation": set("installation_id", "i_2"),
		"expired":              expiring(-2 * time.Minute),
		"long-lived":           expiring(time.Hour),
		"no expiry":            func(r *receipt) { delete(r.claims, "exp") },
		"no ID":                set("jti", ""),
		"an email but no user": set("sub", ""),
	}, func(w *world, change func(*receipt)) {
		f := w.flow()
		state := f.approve()
		f.callBack(w.origin.receipt(state, change)).want(400, "Origin's confirmation is not valid")
		equal(w.T, "mints", w.origin.mints, 0)
		f.callBack(w.origin.receipt(state)).redirected(redirectURI)
	})
}

func TestKeysAreKeptAndFetchedAnew(t *testing.T) {
	inWorld(t, func(w *world) {
		try := func(after time.Duration, status, fetches int, changes ...func(*receipt)) {
			t.Helper()
			time.Sleep(after)
			f := w.flow()
			f.callBack(w.origin.receipt(f.approve(), changes...)).want(status)
			equal(t, "fetches", w.origin.fetches, fetches)
		}
		forged := func(r *receipt) { r.key = newKey() }
		try(0, 303, 1)
		try(9*time.Minute, 303, 1)
		try(0, 400, 2, forged)
		try(0, 400, 2, forged)

		w.origin.key, w.origin.keyID = newKey(), "second"
		try(time.Minute, 303, 3)

		// A withdrawn key stops working, though no other is seen.
		withdrawn := w.origin.key
		w.origin.key = newKey()
		try(10*time.Minute, 400, 4, func(r *receipt) { r.key = withdrawn })

		w.origin.keysDown = true
		try(19*time.Minute, 303, 5)
		try(time.Minute, 503, 6)
		contains(t, w.log.String(), "cannot fetch Origin's keys")
	})
}
