package client

import (
	"context"
	"time"
)

// Linger returns a context that ends some time after ctx does. It suits a write whose outcome must be known even when its caller is stopped.
func Linger(ctx context.Context, patience time.Duration) (context.Context, context.CancelFunc) {
	lingering, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	unhook := context.AfterFunc(ctx, func() { time.AfterFunc(patience, giveUp) })
	return lingering, func() { unhook(); giveUp() }
}
