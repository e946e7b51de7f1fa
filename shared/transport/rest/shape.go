package rest

import (
	"net/http"
	"reflect"
)

// Shape says what an endpoint takes and gives. The API reference is made from it.
type Shape struct {
	In, Out      reflect.Type // of the bodies; nil for none
	InIsOptional bool
	// TakesBytes and GivesBytes say that a body is a file, and not JSON.
	TakesBytes, GivesBytes bool
	Parameters             []Parameter
	AlsoStatus             int // a success other than 200
}

// Parameter is one value of the query string.
type Parameter struct {
	Name        string
	Type        string // as JSON Schema names it
	Description string
}

// Cursor is the parameter of every list that has pages.
var Cursor = Parameter{"cursor", "string", "Where the page starts, from the Link header of the page before"}

// giving describes an endpoint whose types do not follow from an operation's signature.
func giving[Out any](e Endpoint, parameters ...Parameter) Endpoint {
	e.Out, e.Parameters = reflect.TypeFor[Out](), parameters
	return e
}

func (e Endpoint) orStatus(status int) Endpoint {
	e.AlsoStatus = status
	return e
}

// mayTake describes a body that can be left out.
func (e Endpoint) mayTake(body reflect.Type) Endpoint {
	e.In, e.InIsOptional = body, true
	return e
}

func (e Endpoint) takingBytes() Endpoint {
	e.TakesBytes = true
	return e
}

func (e Endpoint) givingBytes() Endpoint {
	e.GivesBytes = true
	return e.orStatus(http.StatusTemporaryRedirect)
}
