package aws

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"factbus/infra/template"
	"factbus/localstack/stack"
	"factbus/shared/client"
	"factbus/shared/store/blobbucket"
	"factbus/shared/store/dynamostore"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/filecheck"
)

func TestFilesGoThroughTheBucket(t *testing.T) {
	shell := drive.On(t, local.BusURL(local.AgentKey))
	filecheck.Bytes(t, shell)
	filecheck.Folders(t, shell)
}

func TestAFileIsExportedWithItsTableAndGoesWithItsFact(t *testing.T) {
	s, data := stack.For(t, stack.Options{NoSweeper: true}), filecheck.Random(1<<20)
	shell := drive.On(t, s.BusURL(s.AdminKey)).With(s.Moto.Env()...)
	published := shell.Run(data, "factbus", "publish", "note", "--text", "-")
	id := strings.TrimSpace(published.Stdout.String())
	shell.Run("", "factbus", "export", "--dynamodb", "Table").Expect(1, "--bucket")
	sweep := func() {
		if err := s.Invoke("sweeper", struct{}{}, nil); err != nil {
			t.Fatal(err)
		}
	}
	sweep()
	if err := s.Moto.MakeBucket(t.Context(), "copy"); err != nil {
		t.Fatal(err)
	}
	shell.Output("sh", "-c", "factbus export --dynamodb Table | factbus import --dynamodb Copy --bucket copy")
	copied, err := harness.Start(s.Moto.Env(), "--dynamodb", "Copy")
	if err != nil {
		t.Fatal(err)
	}
	defer copied.Kill()
	if got := shell.Run("", "factbus", "get", "--payload", id, "--url", copied.URL, "--key", s.AdminKey); got.Stdout.String() != data {
		t.Errorf("the copy has another payload: %s", &got.Stderr)
	}

	copyTable(t, s, "Restored")
	bus, _ := client.New(s.BusURL(s.AdminKey), "")
	f, err := bus.Fact(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodDelete, s.BusURL(s.AdminKey)+"/admin/facts/"+id, nil)
	if response, err := http.DefaultClient.Do(request); err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	sweep()
	if has, err := blobbucket.New(s.Moto.Config(), stack.Bucket).Has(t.Context(), f.PayloadFile.BlobID); has || err != nil {
		t.Errorf("the bucket still has the blob: %v (%v)", has, err)
	}
	shell.Run("", "factbus", "export", "--dynamodb", "Restored").Expect(0, `"facts":0`)
}

// copyTable does what a point-in-time restore does.
func copyTable(t *testing.T, s *stack.Stack, name string) {
	db := dynamodb.NewFromConfig(s.Moto.Config())
	all, err := db.Scan(t.Context(), &dynamodb.ScanInput{TableName: new("Table")})
	if err == nil {
		_, err = db.CreateTable(t.Context(), dynamostore.Definition(name))
	}
	for i := 0; err == nil && i < len(all.Items); i++ {
		_, err = db.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &name, Item: all.Items[i]})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestFewFunctionsMayTouchFiles(t *testing.T) {
	for name, f := range local.Functions {
		for action, allowed := range map[string][]string{"GetObject": {"files", "mcp", "a2a"}, "PutObject": {"files", "mcp", "a2a"}, "DeleteObject": {"sweeper"}} {
			if may := f.Policy.Allows(template.Access{Action: "s3:" + action, Resource: stack.Bucket + ".Arn/any"}); may != slices.Contains(allowed, name) {
				t.Errorf("%s may do %s: %v", name, action, may)
			}
		}
	}
}
