// Run keeps the local stack up until it is stopped. Its arguments are the template's parameters, as Name=value.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"factbus/localstack/stack"
)

func main() {
	log.SetFlags(0)
	parameters := map[string]string{}
	for _, argument := range os.Args[1:] {
		name, value, _ := strings.Cut(argument, "=")
		parameters[name] = value
	}
	s, err := stack.Start(stack.Options{Parameters: parameters, Log: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	stopped, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	fmt.Printf("FACTBUS_ADMIN_KEY=%s\nFACTBUS_URL=%s\n", s.AdminKey, s.BusURL(s.AgentKey))
	<-stopped.Done()
	stop()
	if err := s.Stop(); err != nil {
		log.Fatal(err)
	}
}
