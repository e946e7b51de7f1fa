// Package handlers holds the worker.Handler behind each way to run `factbus work`: a command,
// an OpenClaw agent, a chat endpoint and a webhook. None of them knows of claims.
package handlers
