package oauth

import (
	"context"
	"errors"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const (
	receiptType  = "origin-user-confirmation-receipt+jwt"
	receiptLife  = 5 * time.Minute
	maxClockSkew = time.Minute
)

// A receipt is Origin's word that a member was at its confirmation page.
type receipt struct {
	jwt.Claims
	Installation string `json:"installation_id"`
	Email        string `json:"email"`
	State        string `json:"state"`
}

func badReceipt(reason string) error {
	return refuse("access_denied", "Origin's confirmation is not valid: %s.", reason)
}

// verifyReceipt checks all but the state, and that the receipt is unused.
func (s *Server) verifyReceipt(ctx context.Context, text string) (r receipt, _ error) {
	signed, err := jwt.ParseSigned(text, []jose.SignatureAlgorithm{jose.EdDSA})
	// The same keys sign other things.
	if err != nil || signed.Headers[0].ExtraHeaders[jose.HeaderType] != receiptType {
		return r, badReceipt("it is not a confirmation receipt")
	}
	verified, err := s.keys.try(ctx, func(keys jose.JSONWebKeySet) bool { return signed.Claims(keys, &r) == nil })
	if err != nil {
		return r, err
	}
	if !verified {
		return r, badReceipt("Origin did not sign it")
	}

	err = r.ValidateWithLeeway(jwt.Expected{Issuer: s.config.ReceiptIssuer, AnyAudience: jwt.Audience{s.config.App.ID}}, maxClockSkew)
	switch {
	case errors.Is(err, jwt.ErrInvalidIssuer):
		return r, badReceipt("another issuer made it")
	case errors.Is(err, jwt.ErrInvalidAudience), r.Installation != s.config.App.Installation:
		return r, badReceipt("it is for another app or installation")
	// One that lasted longer could outlast the record of its use.
	case err != nil, r.Expiry == nil, time.Until(r.Expiry.Time()) > receiptLife+maxClockSkew:
		return r, badReceipt("it has expired, or this server's clock is wrong")
	case r.Subject == "" || r.ID == "":
		return r, badReceipt("it lacks a user or an ID")
	}
	return r, nil
}
