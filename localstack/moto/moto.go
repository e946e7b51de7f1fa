// Package moto runs the moto emulator's DynamoDB and S3 on loopback, for tests and the local stack.
package moto

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"factbus/infra/checkout"
)

//go:embed serve.py
var script string

//go:embed strict_s3.py
var strictS3 string

const region, credential = "us-east-1", "local"

// ErrMissing means that moto is not installed.
var ErrMissing = errors.New("moto is not installed; `make tools` installs it with micromamba, conda or Python's pip")

// Moto is a running emulator.
type Moto struct {
	URL     string
	process *exec.Cmd
	stdin   io.Closer
}

// Python is the interpreter that `make tools` installs, with moto and cfn-lint.
func Python() string { return checkout.Path(".tools", "python", "bin", "python") }

// Start starts an emulator with no tables.
func Start() (*Moto, error) {
	if _, err := os.Stat(Python()); err != nil {
		return nil, ErrMissing
	}
	process := exec.Command(Python(), "-c", strictS3+script)
	process.Stderr = os.Stderr
	process.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
	stdin, inErr := process.StdinPipe()
	stdout, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return nil, err
	}
	m := &Moto{process: process, stdin: stdin}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		m.Stop()
		return nil, fmt.Errorf("moto did not start: %w", err)
	}
	m.URL = strings.TrimSpace(line)
	return m, nil
}

// MayBeLeftOut reports whether an error from Start only means that its tests are left out. In CI none is.
func MayBeLeftOut(err error) bool { return errors.Is(err, ErrMissing) && os.Getenv("CI") == "" }

// For starts an emulator for one test.
func For(t testing.TB) *Moto {
	t.Helper()
	m, err := Start()
	if MayBeLeftOut(err) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Stop)
	return m
}

// Stop ends the emulator.
func (m *Moto) Stop() {
	_ = m.stdin.Close() // which is what ends it
	_ = m.process.Wait()
}

// Config is an SDK configuration that reaches the emulator and nothing else.
func (m *Moto) Config() aws.Config {
	return aws.Config{Region: region, BaseEndpoint: &m.URL, Credentials: credentials.NewStaticCredentialsProvider(credential, credential, "")}
}

// MakeBucket makes an empty S3 bucket.
func (m *Moto) MakeBucket(ctx context.Context, name string) error {
	_, err := s3.NewFromConfig(m.Config()).CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &name})
	return err
}

// Env is Config for another process.
func (m *Moto) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + m.URL, "AWS_REGION=" + region, "AWS_EC2_METADATA_DISABLED=true", "AWS_PROFILE=",
		"AWS_ACCESS_KEY_ID=" + credential, "AWS_SECRET_ACCESS_KEY=" + credential,
	}
}
