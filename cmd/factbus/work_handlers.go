package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/handlers"
	"factbus/shared/agents/plan"
	"factbus/shared/worker"
)

// handlerFlags are the flags of `factbus work` that say what does the work.
type handlerFlags struct {
	openClaw            handlers.OpenClaw
	chat                handlers.Chat
	chatURL, webhookURL string
	a2aURL              string
	headers             []string
	supervise           bool
	run                 plan.Plan
}

func (h *handlerFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&h.openClaw.Agent, "openclaw", "", "wake this OpenClaw `agent`, through the openclaw command")
	flags.StringVar(&h.openClaw.Thinking, "thinking", "", "the agent's thinking `level`, such as off, low or high")
	flags.StringVar(&h.chatURL, "chat", "", "ask the OpenAI-compatible endpoint at this `URL`, with $FACTBUS_CHAT_KEY as its key")
	flags.StringVar(&h.chat.Model, "model", "", "the `name` of the model to ask; openclaw/AGENT on an OpenClaw gateway")
	flags.StringVar(&h.chat.System, "system", "", "the model's system `prompt`")
	addChatFlags(flags, &h.chat)
	flags.StringVar(&h.webhookURL, "webhook", "", "post each payload to this `URL`")
	flags.StringVar(&h.a2aURL, "a2a", "", "pass each task to the A2A agent at this `URL`, with $FACTBUS_A2A_KEY as its key")
	flags.BoolVar(&h.supervise, "supervise", false, "take each task for a goal, as factbus run does; by default for the capability supervise, 16 at once, an hour each")
	addRunFlags(flags, &h.run)
	flags.StringArrayVarP(&h.headers, "header", "H", nil, "a `header` to send, as 'Name: value'")
}

// A way is one kind of handler. Its build may fill in the worker's name and filter.
type way struct {
	name   string
	chosen bool
	flags  []string // that mean nothing to the ways that do not list them
	build  func() (worker.Handler, error)
}

func (h *handlerFlags) ways(cmd *cobra.Command, args []string, config *worker.Config) []way {
	return []way{
		{"-- COMMAND", len(args) > 0, nil, func() (worker.Handler, error) {
			_, err := exec.LookPath(args[0])
			if err != nil {
				err = fmt.Errorf("%w. A command runs with no shell; for one, write: -- sh -c '…'", err)
			}
			return handlers.Command(args), err
		}},
		{"--openclaw", h.openClaw.Agent != "", []string{"thinking"}, func() (worker.Handler, error) {
			config.Name = cmp.Or(config.Name, h.openClaw.Agent)
			h.openClaw.Timeout = config.Timeout
			if _, err := exec.LookPath("openclaw"); err != nil {
				return nil, errors.New("there is no openclaw command on the PATH; install it, or reach its gateway with --chat")
			}
			return h.openClaw, nil
		}},
		{"--chat", h.chatURL != "", chatFlags, h.chatHandler},
		{"--webhook", h.webhookURL != "", []string{"header"}, func() (worker.Handler, error) {
			address, header, err := h.endpoint("--webhook", h.webhookURL)
			return handlers.Webhook{URL: address, Header: header}, err
		}},
		{"--a2a", h.a2aURL != "", []string{"header"}, func() (worker.Handler, error) { return h.a2aHandler(cmd, config) }},
		{"--supervise", h.supervise, runFlags, func() (worker.Handler, error) { return h.superviseHandler(cmd, config) }},
	}
}

func (h *handlerFlags) handler(cmd *cobra.Command, args []string, config *worker.Config) (worker.Handler, error) {
	ways := h.ways(cmd, args, config)
	chosen := slices.DeleteFunc(slices.Clone(ways), func(w way) bool { return !w.chosen })
	var names []string
	for _, w := range ways {
		names = append(names, w.name)
		for _, flag := range w.flags {
			if len(chosen) == 1 && cmd.Flags().Changed(flag) && !slices.Contains(chosen[0].flags, flag) {
				return nil, fmt.Errorf("--%s goes with %s, not with %s", flag, w.name, chosen[0].name)
			}
		}
	}
	if len(chosen) != 1 {
		return nil, fmt.Errorf("say what does the work with exactly one of: %s; see factbus work --help", strings.Join(names, ", "))
	}
	return chosen[0].build()
}

func (h *handlerFlags) chatHandler() (_ worker.Handler, err error) {
	if h.chat.Model == "" {
		return nil, errors.New("--chat needs --model NAME")
	}
	h.bearKey("FACTBUS_CHAT_KEY")
	h.chat.URL, h.chat.Header, err = h.endpoint("--chat", h.chatURL)
	return h.chat, err
}

func (h *handlerFlags) bearKey(variable string) {
	if key := strings.TrimSpace(os.Getenv(variable)); key != "" {
		h.headers = append(h.headers, "Authorization: Bearer "+key)
	}
}

// endpoint reads a URL and the headers for it. Its errors repeat neither, as both may hold secrets.
func (h *handlerFlags) endpoint(flag, address string) (*url.URL, http.Header, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, nil, errors.New(flag + " needs a URL that starts with http:// or https://")
	}
	header := http.Header{}
	for _, line := range h.headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok || name == "" || strings.Contains(name, " ") {
			return nil, nil, errors.New("--header must look like 'Name: value'")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return parsed, header, nil
}
