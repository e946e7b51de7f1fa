// Package aws tests template.yaml and the real function binaries, on the local stack.
package aws

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"

	"factbus/infra/checkout"
	"factbus/localstack/moto"
	"factbus/localstack/stack"
)

// local is the stack that the tests share. Package wire talks to it with an agent's key.
var local *stack.Stack

func TestMain(m *testing.M) {
	var err error
	if local, err = stack.Start(stack.Options{}); moto.MayBeLeftOut(err) {
		fmt.Println("left out:", err)
		return
	}
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(os.Setenv("FACTBUS_URL", local.BusURL(local.AgentKey)), os.Setenv("FACTBUS_ADMIN_KEY", local.AdminKey), os.Setenv("FACTBUS_PATIENCE", "10"))
	if m.Run() != 0 {
		fmt.Print(local.Log())
	}
	if err = errors.Join(err, local.Stop()); err != nil {
		log.Fatal(err)
	}
}

func TestConformance(t *testing.T) {
	suite := exec.Command("go", "test", "-count=1", "-parallel=4", "./tests/conformance")
	suite.Dir = checkout.Path()
	if output, err := suite.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
