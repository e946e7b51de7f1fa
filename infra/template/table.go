package template

import (
	"encoding/json"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"factbus/shared/store/dynamostore"
)

// Table is the call that makes the template's table.
func (t *Template) Table() (*dynamodb.CreateTableInput, error) {
	table := &dynamodb.CreateTableInput{TableName: new("Table")}
	err := t.Decode(*table.TableName, table)
	if table.StreamSpecification != nil {
		table.StreamSpecification.StreamEnabled = new(true)
	}
	return table, err
}

// StreamSource is how the table's stream reaches the fan-out.
type StreamSource struct {
	FunctionName         string
	BatchSize            int
	MaximumRetryAttempts int
	FilterCriteria       struct{ Filters []struct{ Pattern string } }
	Prefixes             []string // of the keys that the filters let through
}

// StreamSource reads the event source mapping.
func (t *Template) StreamSource() (source StreamSource, err error) {
	err = t.Decode("FanoutSource", &source)
	for _, filter := range source.FilterCriteria.Filters {
		var pattern struct {
			DynamoDB struct {
				Keys map[string]struct{ S []struct{ Prefix string } }
			}
		}
		err = errors.Join(err, json.Unmarshal([]byte(filter.Pattern), &pattern))
		for _, match := range pattern.DynamoDB.Keys[dynamostore.KeyAttribute].S {
			source.Prefixes = append(source.Prefixes, match.Prefix)
		}
	}
	return source, err
}
