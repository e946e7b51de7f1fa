package stack

import (
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store/dynamostore"
)

// makeTable makes the table and its bucket as the template has them, and its keys as `make deploy` does.
func (s *Stack) makeTable() error {
	definition, err := s.Template.Table()
	if err != nil {
		return err
	}
	if _, err := dynamodb.NewFromConfig(s.Moto.Config()).CreateTable(s.ctx, definition); err != nil {
		return err
	}
	s.Table = dynamostore.New(s.Moto.Config(), *definition.TableName, 0)
	if err := s.Moto.MakeBucket(s.ctx, Bucket); err != nil {
		return err
	}
	b, err := bus.Open(s.ctx, bus.Config{Store: s.Table, Policy: rules.DefaultPolicy()})
	if err != nil {
		return err
	}
	operator, err := b.Operator().Admin()
	create := func(role protocol.Role) string {
		var key protocol.Key
		if err == nil {
			key, err = operator.CreateKey(s.ctx, protocol.KeyRequest{Name: "local", Role: role})
		}
		return key.Secret
	}
	s.AdminKey, s.AgentKey, s.ReaderKey = create(protocol.Admin), create(protocol.Agent), create(protocol.Reader)
	return err
}
