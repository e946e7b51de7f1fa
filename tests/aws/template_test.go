package aws

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"factbus/infra/checkout"
	"factbus/infra/template"
	"factbus/localstack/moto"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/host/settings"
	"factbus/shared/store/dynamostore"
	"factbus/shared/transport/rest"
)

// declaredRoutes returns the function of each pattern. The binaries are asked, so a route counts whichever package declares it.
func declaredRoutes(t *testing.T) map[string]string {
	declared := map[string]string{}
	for _, route := range rest.Routes() {
		if route.Function != "" {
			declared[route.Pattern] = route.Function
		}
	}
	for _, route := range template.RoutesOf(local.Functions) {
		if err := local.Invoke(route.Function, events.APIGatewayProxyRequest{HTTPMethod: "TRACE", Path: "/"}, nil); err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(local.Log()) {
		var serving struct {
			Function string
			Routes   []string
		}
		_ = json.Unmarshal([]byte(line), &serving) // most lines say something else
		for _, pattern := range serving.Routes {
			declared[pattern] = serving.Function
		}
	}
	return declared
}

func TestTheTemplateHasTheDeclaredRoutesAndNoOthers(t *testing.T) {
	routes := template.RoutesOf(local.Functions)
	example := strings.NewReplacer("{$}", "", "...}", "}/b")
	used := map[template.Route]bool{}
	for pattern, function := range declaredRoutes(t) {
		method, path, _ := strings.Cut(pattern, " ")
		for _, path := range []string{path, "/k/{key}" + path} {
			route, _ := routes.Find(method, regexp.MustCompile(`\{\w+\}`).ReplaceAllString(example.Replace(path), "a"))
			if used[route] = true; route.Function != function {
				t.Errorf("template.yaml sends %s %s to %q; add it to the events of %s", method, path, route.Function, function)
			}
		}
	}
	for _, route := range routes {
		if !used[route] {
			t.Errorf("template.yaml has the route %v, which no function declares", route)
		}
	}
}

func TestTheTemplateHasEachFunction(t *testing.T) {
	folders, err := os.ReadDir(checkout.Path("functions"))
	var names []string
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	if declared := slices.Sorted(maps.Keys(local.Functions)); err != nil || !slices.Equal(names, declared) {
		t.Errorf("functions/ has %v (%v), and template.yaml has %v", names, err, declared)
	}
}

func TestTheTemplateHasTheStoresTable(t *testing.T) {
	got, err := local.Template.Table()
	if want := dynamostore.Definition("Table"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("template.yaml's table differs from dynamostore.Definition (%v)", err)
	}
	var table struct {
		PointInTimeRecoverySpecification struct{ PointInTimeRecoveryEnabled bool }
	}
	err = local.Template.Decode("Table", &table)
	if err != nil || !table.PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled || local.Template.Resources["Table"].DeletionPolicy != "RetainExceptOnCreate" {
		t.Errorf("the table must have point-in-time recovery, and outlive the stack (%v)", err)
	}
}

func TestTheStreamsFilterIsWhatTheBusAnnounces(t *testing.T) {
	if source, err := local.Template.StreamSource(); err != nil || !slices.Equal(source.Prefixes, records.Announced) {
		t.Errorf("the filter passes %v (%v), want %v", source.Prefixes, err, records.Announced)
	}
}

func TestEverySettingReachesTheFunctions(t *testing.T) {
	settings.PolicyFlags(new(rules.DefaultPolicy())).VisitAll(func(f *flag.Flag) {
		if _, ok := local.Functions["publish"].Environment.Variables[settings.Variable(f.Name)]; !ok {
			t.Errorf("template.yaml does not set %s", settings.Variable(f.Name))
		}
	})
}

func TestOnlyTheAdminFunctionMayChangeKeys(t *testing.T) {
	for name, f := range local.Functions {
		for _, action := range []string{"dynamodb:PutItem", "dynamodb:DeleteItem"} {
			for _, item := range []string{"key/any", "keyring"} {
				if allowed := f.Policy.Allows(template.Access{Action: action, Resource: "Table.Arn", Item: item}); allowed != (name == "admin") {
					t.Errorf("%s may do %s on %s: %v", name, action, item, allowed)
				}
			}
		}
	}
}

// cfn-lint runs the SAM translator first, and checks what comes of that.
func TestCfnLintAndTheSAMTranslatorAcceptTheTemplate(t *testing.T) {
	t.Parallel()
	lint := exec.Command(moto.Python(), "-W", "ignore", "-c", "from cfnlint.runner import main; main()", "--regions", "us-east-1", "--template", "template.yaml")
	lint.Dir, lint.Env = checkout.Path(), slices.DeleteFunc(local.Moto.Env(), func(v string) bool { return v == "AWS_PROFILE=" })
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
