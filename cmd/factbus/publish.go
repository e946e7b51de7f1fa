package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func publishCommand() *cobra.Command {
	var d protocol.Draft
	var text string
	var files []string
	var delay *float64
	cmd := &cobra.Command{
		Use:   "publish TYPE [PAYLOAD]",
		Short: "Publish a fact, and print its id",
		Long:  "Publish a fact, and print its id. PAYLOAD is a JSON object, @FILE, or - for standard input.",
		Example: `  factbus publish code.review.needed '{"pr": 42}' --kind request --capability review
  factbus publish deploy.finished --text "v1.4 is live" --mode broadcast
  factbus publish invoice.received @invoice.json --idempotency-key invoice-1007`,
		Args: takes(1, 2),
	}
	flags := cmd.Flags()
	addDraftFlags(flags, &d)
	addJSONFlag(cmd)
	flags.StringVar(&text, "text", "", "in place of PAYLOAD, plain `text`, or - for standard input")
	addFileFlag(cmd, "file", &files)
	flags.StringVar((*string)(&d.Kind), "kind", "", "the semantic `kind` (default observation)")
	flags.StringVar((*string)(&d.Mode), "mode", "", "the `mode`: exclusive, for one claw to claim, or broadcast (default exclusive)")
	flags.StringSliceVarP(&d.NeedCapabilities, "capability", "c", nil, "the `capabilities` that it needs")
	flags.StringVar(&d.SubjectKey, "subject", "", "the subject `key`; a later reading of it supersedes this one")
	flags.StringVar(&d.Supersedes, "supersedes", "", "the `id` of the fact that it replaces")
	flags.StringVar(&d.SchemaVersion, "schema-version", "", "the `version` of the type's schema (default: the newest)")
	flags.StringVar(&d.IdempotencyKey, "idempotency-key", "", "a `key` with which publishing it again makes no second fact")
	optional(flags, &d.Confidence, "confidence", "your `confidence`, from 0 to 1", parseFraction)
	optional(flags, &delay, "delay", "hold it for this `duration`", parseSeconds)
	offerChoices(cmd, "kind", protocol.Kinds)
	offerChoices(cmd, "mode", protocol.Modes)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) (err error) {
		d.Type, d.ParentID, d.DelaySeconds = args[0], cmp.Or(d.ParentID, enclosingTask(bus)), *cmp.Or(delay, new(0.0))
		if d.Files, err = uploadPaths(cmd.Context(), bus.For(d.ParentID), files); err != nil {
			return err
		}
		switch hasText := cmd.Flags().Changed("text"); {
		case len(args) == 2 && hasText:
			return errors.New("give PAYLOAD or --text, not both")
		case text == "-":
			err = setInput(cmd, bus.For(d.ParentID), &d)
		case hasText:
			d.Payload = payload.OfText(text)
		case len(args) == 2:
			d.Payload, err = readObject(cmd, "the payload", args[1])
		}
		if err != nil {
			return err
		}
		return publishing(cmd.Context(), bus, &d, func(claw *client.Claw) error {
			f, err := claw.Publish(cmd.Context(), d)
			if err != nil {
				return err
			}
			return printPublished(cmd, f)
		})
	})
}
