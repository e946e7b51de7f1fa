package schema_test

import (
	"strings"
	"testing"

	"factbus/shared/core/schema"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func faults(t *testing.T, document, payload string) ([]string, error) {
	t.Helper()
	s, err := schema.Compile(protocol.JSON(document))
	if err != nil {
		t.Fatal(err)
	}
	return s.Faults(protocol.JSON(payload))
}

func nested(depth int, leaf string) string {
	return strings.Repeat(`{"op":"not","args":[`, depth) + leaf + strings.Repeat(`]}`, depth)
}

const args = `"args":{"type":"array","items":{"$ref":"#/$defs/e"}}`

func TestARecursiveUnionWithTagsIsCheckedAtAnyDepth(t *testing.T) {
	op := func(name string) string {
		return `{"required":["op"],"properties":{"op":{"const":"` + name + `"},` + args + `}}`
	}
	document := `{"$ref":"#/$defs/e","$defs":{"and":` + op("and") + `,"e":{"oneOf":[{"$ref":"#/$defs/and"},` + op("or") + `,` + op("not") + `,{"required":["field"]}]}}}`
	for leaf, fits := range map[string]bool{`{"field":1}`: true, `{}`: false, `{"field":1,"op":"or"}`: false} {
		if found, err := faults(t, document, nested(30, leaf)); err != nil || (len(found) == 0) != fits {
			t.Errorf("%s gave %v, %v", leaf, found, err)
		}
	}
}

func TestAPayloadThatCostsTooMuchIsRefused(t *testing.T) {
	branch := `{"properties":{` + args + `}}`
	for _, keyword := range []string{"allOf", "oneOf"} {
		document := `{"$ref":"#/$defs/e","$defs":{"e":{"` + keyword + `":[` + branch + `,` + branch + `]}}}`
		if _, err := faults(t, document, nested(30, `{}`)); refusal.CodeOf(err) != refusal.Invalid {
			t.Errorf("%s gave %v", keyword, err)
		}
	}
}

func TestTheLargestPayloadIsWithinTheLimit(t *testing.T) {
	const document = `{"properties":{"list":{"items":{"anyOf":[{"type":"string"},{"type":"null"},{"type":"boolean"},{"$ref":"#/$defs/n"}]}}},"$defs":{"n":{"type":"integer","minimum":1}}}`
	for item, fits := range map[string]bool{"1": true, "0": false} {
		payload := `{"list":[` + strings.Repeat("1,", protocol.MaxPayloadBytes/2-10) + item + `]}`
		if found, err := faults(t, document, payload); err != nil || (len(found) == 0) != fits {
			t.Errorf("a last item of %s gave %v, %v", item, found, err)
		}
	}
}

func TestUnionsKeepTheirMeaning(t *testing.T) {
	const document = `{"unevaluatedProperties":false,"anyOf":[{"properties":{"kind":{"enum":["a"]},"x":true},"required":["kind"]},{"properties":{"y":true},"required":["y"]}]}`
	for payload, fault := range map[string]string{`{"kind":"a","x":1}`: "", `{"y":1}`: "", `{"y":1,"x":1}`: "/x", `{"kind":"b"}`: "/kind"} {
		if found, err := faults(t, document, payload); err != nil || (fault == "") != (len(found) == 0) || !strings.Contains(strings.Join(found, ";"), fault) {
			t.Errorf("%s gave %v, %v", payload, found, err)
		}
	}
}
