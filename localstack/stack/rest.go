package stack

import (
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"factbus/infra/template"
)

const stage = "/bus"

// gatewayResponse is an answer that the gateway gives by itself.
type gatewayResponse struct {
	StatusCode         int
	ResponseParameters struct{ Headers map[string]string }
	ResponseTemplates  map[string]string
}

// startRest plays the REST API, with Lambda proxy integrations.
func (s *Stack) startRest() error {
	var api struct {
		BinaryMediaTypes []string
		GatewayResponses map[string]gatewayResponse
	}
	routes := template.RoutesOf(s.Functions)
	s.RestURL = s.serve(func(w http.ResponseWriter, r *http.Request) {
		path, onStage := strings.CutPrefix(r.URL.EscapedPath(), stage)
		route, found := routes.Find(r.Method, path)
		if !onStage || !found {
			api.GatewayResponses["MISSING_AUTHENTICATION_TOKEN"].write(w)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostPayload*3/4))
		if err != nil {
			api.GatewayResponses["REQUEST_TOO_LARGE"].write(w)
			return
		}
		event := events.APIGatewayProxyRequest{
			Resource: route.Path, Path: path, HTTPMethod: r.Method,
			Headers: lastOf(r.Header), MultiValueHeaders: r.Header,
			QueryStringParameters: lastOf(r.URL.Query()), MultiValueQueryStringParameters: r.URL.Query(),
			RequestContext: events.APIGatewayProxyRequestContext{Stage: stage[1:], DomainName: r.Host, Path: stage + path},
			Body:           string(body),
		}
		binary := len(api.BinaryMediaTypes) > 0
		if binary {
			event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(body), true
		}
		var answer events.APIGatewayProxyResponse
		if err := s.Invoke(route.Function, event, &answer); err != nil {
			fmt.Fprintln(&s.log, "ERROR", err)
			api.GatewayResponses["DEFAULT_5XX"].write(w)
			return
		}
		answer.IsBase64Encoded = answer.IsBase64Encoded && binary
		writeAnswer(w, answer)
	}) + stage
	return s.Template.Decode("RestApi", &api)
}

func lastOf(all map[string][]string) map[string]string {
	last := map[string]string{}
	for name, values := range all {
		last[name] = values[len(values)-1]
	}
	return last
}

func writeAnswer(w http.ResponseWriter, answer events.APIGatewayProxyResponse) {
	maps.Copy(w.Header(), answer.MultiValueHeaders)
	for name, value := range answer.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(answer.StatusCode)
	body := io.Reader(strings.NewReader(answer.Body))
	if answer.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	_, _ = io.Copy(w, body) // a client that has gone needs no answer
}

func (g gatewayResponse) write(w http.ResponseWriter) {
	headers := map[string]string{"Content-Type": "application/json"}
	for name, quoted := range g.ResponseParameters.Headers {
		headers[name] = strings.Trim(quoted, "'")
	}
	writeAnswer(w, events.APIGatewayProxyResponse{StatusCode: g.StatusCode, Headers: headers, Body: g.ResponseTemplates["application/json"]})
}
