package doctor

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/worker"
)

func (e *exam) key(ctx context.Context) (string, error) {
	who, err := e.bus.Identity(ctx)
	switch {
	case err != nil:
		return "", err
	case who.KeyID == "":
		return "the bus has no keys, and is open to this machine", nil
	case who.Role != protocol.Agent && who.Role != protocol.Admin:
		return "", refusal.New(refusal.Forbidden, "the key is good, and has the role %s", who.Role)
	}
	return fmt.Sprintf("%s, with the role %s", cmp.Or(who.Name, who.KeyID), who.Role), nil
}

func (e *exam) rest(ctx context.Context) (string, error) {
	return "a write and a list", e.asClaw(ctx, func(*client.Claw) error {
		_, err := client.Collect(e.bus.Query(ctx, protocol.Query{Limit: new(1)}), 1)
		return err
	})
}

func (e *exam) socket(ctx context.Context) (string, error) {
	return "opened and subscribed", e.asClaw(ctx, func(claw *client.Claw) error {
		events, err := claw.Subscribe(ctx)
		if err == nil {
			events.Close()
		}
		return err
	})
}

func (e *exam) asClaw(ctx context.Context, do func(*client.Claw) error) error {
	claw, err := e.bus.Connect(ctx, protocol.ConnectRequest{Name: e.capability, Filter: client.OwnFactsOnly()})
	if err != nil {
		return err
	}
	return errors.Join(do(claw), claw.Disconnect(ctx))
}

// task starts the worker that the later checks use too.
func (e *exam) task(ctx context.Context) (string, error) {
	config := worker.Config{Name: e.capability, Filter: protocol.Filter{CapabilityOffer: []string{e.capability}}, Log: slog.New(slog.DiscardHandler)}
	e.worker.Go(func() {
		_ = worker.Run(e.working, e.bus, config, worker.HandlerFunc(func(_ context.Context, task *worker.Task) (protocol.JSON, error) { // the ask then fails
			task.AttachFiles(task.Files...)
			return task.Payload, nil
		}))
	})
	_, err := e.ask(ctx, protocol.Draft{})
	return "asked, assigned, resolved and heard", err
}

func (e *exam) file(ctx context.Context) (string, error) {
	data := make([]byte, 1<<20)
	rand.Read(data)
	file, err := e.bus.Upload(ctx, "probe", bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	result, err := e.ask(ctx, protocol.Draft{Files: []protocol.File{file}})
	if err != nil {
		return "", err
	}
	if len(result.Files) != 1 || result.Files[0].Digest != file.Digest {
		return "", errors.New("the result does not have the file")
	}
	_, err = e.bus.ReadFile(ctx, result.Files[0]) // which checks the hash
	return "1 MiB, there and back", err
}

func (e *exam) timer(ctx context.Context) (string, error) {
	_, err := e.ask(ctx, protocol.Draft{DelaySeconds: 1})
	return "a task that was delayed by 1 s; AWS sweeps once a minute", err
}

func (e *exam) ask(ctx context.Context, d protocol.Draft) (*protocol.Fact, error) {
	d.Type, d.NeedCapabilities, d.Payload = "factbus.doctor", []string{e.capability}, payload.OfText(e.capability)
	done, err := e.bus.Ask(ctx, d)
	if err != nil {
		return nil, err
	}
	if len(done.Results) != 1 || payload.Text(done.Results[0].Payload) != e.capability {
		return nil, fmt.Errorf("task %s has another result than the worker gave", done.ID)
	}
	return done.Results[0], nil
}
