package function

import (
	"context"
	"encoding/base64"
	"log/slog"
	"net/http"
	"net/url"
	"slices"

	"github.com/aws/aws-lambda-go/events"
	"github.com/awslabs/aws-lambda-go-api-proxy/httpadapter"

	"factbus/shared/core/bus"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/rest"
)

// largestText is the most that is sure to fit Lambda's 6 MB as a JSON string, where escapes may double it. Base64 adds only a third.
const largestText = 2 << 20

// Serve answers those of rest.Routes that name the function.
func Serve(name string, options ...Option) {
	ServeRoutes(name, func(*bus.Bus) []rest.Route { return rest.Routes() }, options...)
}

// ServeRoutes is Serve for routes that another package declares.
func ServeRoutes(name string, declare func(*bus.Bus) []rest.Route, options ...Option) {
	b := mustOpen(options...).bus
	routes := slices.DeleteFunc(declare(b), func(route rest.Route) bool { return route.Function != name })
	patterns := make([]string, len(routes))
	for i, route := range routes {
		patterns[i] = route.Pattern
	}
	slog.Info("serving", "function", name, "routes", patterns) // a test holds the template to this line
	start(proxy(rest.Handler(b, routes)))
}

func proxy(handler http.Handler) func(context.Context, events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
	adapter := httpadapter.New(handler)
	return func(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
		if _, err := url.Parse(event.Path); err != nil { // the adapter would log the path, which may hold a key
			return refuse(refusal.New(refusal.NotFound, "the path cannot be read; percent-encode it")), nil
		}
		response, err := adapter.ProxyWithContext(ctx, event)
		if len(response.Body) > largestText && !response.IsBase64Encoded {
			response.Body, response.IsBase64Encoded = base64.StdEncoding.EncodeToString([]byte(response.Body)), true
		}
		return response, err
	}
}

func refuse(why *refusal.Error) events.APIGatewayProxyResponse {
	return events.APIGatewayProxyResponse{
		StatusCode: why.Code.Status(),
		Headers:    map[string]string{"Content-Type": "application/json"},
		Body:       string(jsonio.Encode(why)),
	}
}
