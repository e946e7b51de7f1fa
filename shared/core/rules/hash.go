package rules

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/core/canon"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// hashed is the object whose canonical form is hashed, with each field as JSON text.
// The fields are in key order, which spares canon the sorting.
type hashed struct {
	Depth        protocol.JSON   `json:"causation_depth"`
	Confidence   protocol.JSON   `json:"confidence"`
	CreatedAt    protocol.JSON   `json:"created_at"`
	Tags         []protocol.JSON `json:"domain_tags"`
	Type         protocol.JSON   `json:"fact_type"`
	Mode         protocol.JSON   `json:"-"`
	Capabilities []protocol.JSON `json:"need_capabilities"`
	Parent       protocol.JSON   `json:"-"`
	Payload      protocol.JSON   `json:"-"`
	Priority     protocol.JSON   `json:"priority"`
	Source       protocol.JSON   `json:"-"`
	TTL          protocol.JSON   `json:"ttl_seconds"`
}

func (f Fact) hashed() hashed {
	h := hashed{
		Depth:     strconv.AppendInt(nil, int64(len(f.Chain)), 10),
		CreatedAt: jsontext.AppendFloat(nil, f.CreatedAt, 64),
		Type:      quote(f.Type),
		Mode:      quote(string(f.Mode)),
		Payload:   f.Payload,
		Priority:  strconv.AppendInt(nil, int64(f.Priority), 10),
		Source:    quote(f.Source),
		TTL:       jsontext.AppendFloat(nil, f.TTL, 64),
	}
	if f.Confidence != nil {
		h.Confidence = jsontext.AppendFloat(nil, *f.Confidence, 64)
	}
	if f.Parent != "" {
		h.Parent = quote(f.Parent)
	}
	for _, tag := range f.Tags {
		h.Tags = append(h.Tags, quote(tag))
	}
	for _, capability := range f.Capabilities {
		h.Capabilities = append(h.Capabilities, quote(capability))
	}
	return h
}

func quote(text string) protocol.JSON {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text) // it fails only on invalid UTF-8, which was refused
	return quoted
}

func (h hashed) sum(style canon.Style) []byte {
	object := make([]byte, 0, len(h.Payload)+512)
	add := func(key string, value []byte) {
		if len(value) > 0 {
			object = append(append(object, key...), value...)
		}
	}
	add(`{"causation_depth":`, h.Depth)
	add(`,"confidence":`, h.Confidence)
	add(`,"created_at":`, h.CreatedAt)
	add(`,"domain_tags":`, sortedList(style, h.Tags))
	add(`,"fact_type":`, h.Type)
	add(`,"mode":`, h.Mode)
	add(`,"need_capabilities":`, sortedList(style, h.Capabilities))
	add(`,"parent_fact_id":`, h.Parent)
	add(`,"payload":`, h.Payload)
	add(`,"priority":`, h.Priority)
	add(`,"source_claw_id":`, h.Source)
	add(`,"ttl_seconds":`, h.TTL)
	sum := sha256.Sum256(style.Append(nil, append(object, '}')))
	return sum[:]
}

func sortedList(style canon.Style, words []protocol.JSON) []byte {
	if len(words) == 0 {
		return nil
	}
	var quoted [][]byte
	for _, word := range words {
		if word.Kind() == '"' {
			quoted = append(quoted, word)
		}
	}
	style.SortStrings(quoted)
	return slices.Concat([]byte("["), bytes.Join(quoted, []byte(",")), []byte("]"))
}

func (f Fact) seal(secret []byte) {
	f.Hash = f.hashed().sum(canon.JavaScript)
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(f.ID))
	mac.Write(f.Hash)
	f.Signature = mac.Sum(nil)
}

// CheckHash checks a client's content_hash, if it gave one. sent is its request, or nil:
// Python's form depends on whether it wrote 1 or 1.0, and either on the depth that it assumed.
func (f Fact) CheckHash(given string, sent []byte) error {
	matches := func(sum []byte) bool { return strings.EqualFold(given, hex.EncodeToString(sum)) }
	if given == "" || matches(f.Hash) {
		return nil
	}
	ours := f.hashed()
	theirs := ours.spelledAs(sent)
	for _, theirs.Depth = range []protocol.JSON{theirs.Depth, ours.Depth} {
		if matches(theirs.sum(canon.JavaScript)) || matches(theirs.sum(canon.Python)) {
			return nil
		}
	}
	return invalid("content_hash does not match the fact, whose hash is %x; leave it out, and the bus computes it", f.Hash)
}

// spelledAs replaces the fields that a request may have spelled another way.
func (h hashed) spelledAs(sent []byte) hashed {
	var request hashed
	if jsonio.DecodeRequest(sent, &request) != nil {
		return h
	}
	pick := func(theirs, ours protocol.JSON, kind jsontext.Kind) protocol.JSON {
		if theirs.Kind() == kind {
			return theirs
		}
		return ours
	}
	h.Depth = pick(request.Depth, protocol.JSON("0"), '0')
	h.Confidence = pick(request.Confidence, h.Confidence, '0')
	h.CreatedAt = pick(request.CreatedAt, h.CreatedAt, '0')
	h.Priority = pick(request.Priority, h.Priority, '0')
	h.TTL = pick(request.TTL, h.TTL, '0')
	h.Type = pick(request.Type, h.Type, '"')
	h.Tags, h.Capabilities = request.Tags, request.Capabilities
	return h
}
