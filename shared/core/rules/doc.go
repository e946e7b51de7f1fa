// Package rules decides everything that the protocol decides: what is valid, what matches,
// how a fact and a claw change, and who hears of it. Each rule is a function of values and
// the time. The package knows no store, network or clock.
//
// The types with cbor tags are the stored records, and their json tags are the export
// format. A tag's number or name never changes its meaning.
package rules
