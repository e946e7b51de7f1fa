package aws

import (
	"debug/buildinfo"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"factbus/localstack/stack"
	. "factbus/tests/conformance/wire"
)

func TestAFullPageOfEscapesFitsLambdaAndLeadsOn(t *testing.T) {
	const facts = 48
	ns, publisher := Unique(), Connect(t, nil)
	quotes := Obj{"text": strings.Repeat(`"`, 47<<10)} // each is two bytes in the page, and four in Lambda's answer
	for range facts {
		publisher.Publish(ns, Obj{"payload": quotes})
	}
	first := Call(t, "GET", "/facts?fact_type="+ns, nil).Want(t, 200)
	link := regexp.MustCompile(`^<(/.+)>; rel="next"$`).FindStringSubmatch(first.Header.Get("Link"))
	if len(first.Body) < 3<<20 || link == nil {
		t.Fatalf("the first page has %d bytes, and the Link %q", len(first.Body), first.Header.Get("Link"))
	}
	second, err := Do("GET", local.URL+link[1], nil)
	if got := len(first.List()) + len(second.List()); err != nil || got != facts {
		t.Errorf("the pages hold %d facts (%v), want %d", got, err, facts)
	}
}

func TestATypeInAPathMayHoldAnyText(t *testing.T) {
	factType, publisher := Unique()+"/a b?100%é", Connect(t, nil)
	path := "/schemas/" + url.PathEscape(factType)
	publisher.Publish(factType, nil)
	publisher.Publish(factType, nil) // which leaves the type in a cache
	asAdmin(t, "PUT", path, Obj{"version": "1.1.0", "schema": Obj{"required": []string{"pr"}}})
	Has(t, Call(t, "GET", path, nil).Want(t, 200).Obj(), Obj{"fact_type": factType})
	publisher.TryPublish(factType, nil).Want(t, 422)
}

func TestTheGatewaysOwnRefusalsAreTheProtocols(t *testing.T) {
	Has(t, Call(t, "GET", "/nowhere", nil).Want(t, 404).Obj(), Obj{"code": "not_found"})
	Has(t, Call(t, "POST", "/facts", strings.Repeat(" ", 5<<20)).Want(t, 413).Obj(), Obj{"code": "too_large"})
}

func TestAFunctionHoldsNoLibraryThatItDoesNotUse(t *testing.T) {
	onlyFor := map[string]string{"cockroachdb/pebble": "", "dop251/goja": "", "modelcontextprotocol": "mcp", "a2aproject": "a2a"}
	for name := range local.Functions {
		built, err := buildinfo.ReadFile(stack.Binary(name))
		if err != nil {
			t.Fatal(err)
		}
		for library, user := range onlyFor {
			if strings.Contains(built.String(), library) && (user == "" || !strings.HasPrefix(name, user)) {
				t.Errorf("%s holds %s", name, library)
			}
		}
	}
}
