package aws

import (
	"testing"

	"factbus/tests/harness/drive"
)

func TestTheDoctorFindsTheStackWell(t *testing.T) {
	drive.On(t, local.BusURL(local.AgentKey)).Run("", "factbus", "doctor").Expect(0, "file    ok", "timer   ok")
}
