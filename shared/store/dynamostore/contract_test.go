package dynamostore_test

import (
	"crypto/rand"
	"testing"

	"factbus/localstack/moto"
	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
	"factbus/shared/store/storetest"
)

func TestContract(t *testing.T) {
	emulator := moto.For(t)
	storetest.Run(t, func(t *testing.T) store.Store {
		s := dynamostore.New(emulator.Config(), rand.Text(), 0)
		if err := s.EnsureTable(t.Context()); err != nil {
			t.Fatal(err)
		}
		return s
	})
}
