package conformance

import (
	"errors"
	"fmt"
	"log"
	"os"
	"testing"

	"factbus/localstack/moto"
	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func TestMain(m *testing.M) {
	if wire.URL() != "" {
		m.Run()
		return
	}
	if err := errors.Join(onPebble(m), onDynamoDB(m)); err != nil {
		log.Fatal(err)
	}
}

func onPebble(m *testing.M) error {
	dir, err := os.MkdirTemp("", "factbus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return against(m, nil, "--data", dir)
}

func onDynamoDB(m *testing.M) error {
	emulator, err := moto.Start()
	if moto.MayBeLeftOut(err) {
		fmt.Println("left out on DynamoDB:", err)
		return nil
	}
	if err != nil {
		return err
	}
	defer emulator.Stop()
	return errors.Join(os.Setenv("FACTBUS_PATIENCE", "10"), against(m, emulator.Env(), "--dynamodb", "conformance"))
}

func against(m *testing.M, env []string, args ...string) error {
	bus, err := harness.Start(env, args...)
	if err != nil {
		return err
	}
	if err = os.Setenv("FACTBUS_URL", bus.URL); err == nil && m.Run() != 0 {
		err = fmt.Errorf("failed against factbus serve %s", args[0])
	}
	return errors.Join(err, bus.Stop())
}
