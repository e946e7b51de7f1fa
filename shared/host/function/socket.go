package function

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"factbus/shared/core/rules"
	"factbus/shared/host/gateway"
	"factbus/shared/transport/frames"
	"factbus/shared/transport/rest"
)

type socketEvent = events.APIGatewayWebsocketProxyRequest

// SocketOpen serves $connect. The edge has moved the path's claw id to the query, and its key to a header.
func SocketOpen() {
	serveSocket(func(h *home, ctx context.Context, event socketEvent) error {
		request := &http.Request{Header: http.Header{}}
		for name, value := range event.Headers {
			request.Header.Set(name, value)
		}
		who, err := h.bus.Authorize(ctx, rest.ProofOf(request), rules.AnyRole)
		if err != nil {
			return err
		}
		guest, err := who.Guest()
		if err != nil {
			return err
		}
		session, err := guest.OpenSession(ctx, event.RequestContext.ConnectionID, event.QueryStringParameters["claw_id"])
		if err != nil {
			return err
		}
		return h.sockets.Open(ctx, session, time.Now())
	})
}

// SocketFrame serves $default. It answers by a post, since the catch-up must follow the reply.
func SocketFrame() {
	serveSocket(func(h *home, ctx context.Context, event socketEvent) error {
		socket := event.RequestContext.ConnectionID
		err := h.hear(ctx, socket, []byte(event.Body))
		if err == nil {
			return nil
		}
		if !errors.Is(err, gateway.ErrForgotten) {
			h.bus.Report(ctx, "a socket was closed, as its frame could not be answered", err)
		}
		return h.sockets.Close(context.WithoutCancel(ctx), socket) // even if the time has run out
	})
}

// SocketClose serves $disconnect.
func SocketClose() {
	serveSocket(func(h *home, ctx context.Context, event socketEvent) error {
		session, err := h.sockets.Session(ctx, event.RequestContext.ConnectionID)
		if errors.Is(err, gateway.ErrForgotten) {
			return nil
		} else if err != nil {
			return err
		}
		return errors.Join(h.bus.SocketClosed(ctx, session), h.sockets.Forget(ctx, session.Socket))
	})
}

func (h *home) hear(ctx context.Context, socket string, text []byte) error {
	frame := frames.Read(text)
	session, err := h.sockets.Session(ctx, socket)
	if err == nil && frame.IsHeartbeat() {
		err = h.sockets.CheckSubscribed(ctx, socket, time.Now())
	}
	if err != nil {
		return err
	}
	subscriber, err := frames.Handler{Bus: h.bus, Sockets: h.sockets}.Handle(ctx, session, frame)
	if subscriber == nil {
		return err
	}
	if subscriber.Worker {
		return errors.Join(h.bus.CatchUp(ctx, subscriber), h.bus.FillAfterLag(ctx, subscriber))
	}
	if h.policy.PacesClaw(subscriber.Claw, &subscriber.Filter) { // a paced offer chooses among all the claws
		return h.bus.CatchUp(ctx, subscriber)
	}
	return h.bus.WithSockets(h.sockets.ForSocket(ctx, socket)).CatchUp(ctx, subscriber)
}

func serveSocket(handle func(*home, context.Context, socketEvent) error) {
	h := mustOpen()
	start(func(ctx context.Context, event socketEvent) (events.APIGatewayProxyResponse, error) {
		err := handle(h, ctx, event)
		if err == nil {
			return events.APIGatewayProxyResponse{StatusCode: http.StatusOK}, nil
		}
		return refuse(h.bus.Refuse(ctx, "a socket's route", err)), nil
	})
}
