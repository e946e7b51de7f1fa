package stack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"factbus/shared/core/glob"
)

type (
	behavior struct {
		PathPattern, TargetOriginID string
		FunctionAssociations        []struct{ FunctionARN string }
	}
	origin struct{ ID, OriginPath string }
)

// startEdge plays CloudFront: the first behavior whose pattern matches runs its function, and names the origin.
func (s *Stack) startEdge() error {
	var edge struct {
		DistributionConfig struct {
			Origins              []origin
			CacheBehaviors       []behavior
			DefaultCacheBehavior behavior
		}
	}
	if err := s.Template.Decode("Edge", &edge); err != nil {
		return err
	}
	config := edge.DistributionConfig
	gateways := map[string]string{"RestApi": s.RestURL, "SocketApi": s.SocketURL}
	origins := map[string]*url.URL{}
	for _, o := range config.Origins {
		origins[o.ID], _ = url.Parse(strings.TrimSuffix(gateways[o.ID], stage) + o.OriginPath) // a server's own URL
	}
	s.URL = s.serve(func(w http.ResponseWriter, r *http.Request) {
		chosen := config.DefaultCacheBehavior
		if i := slices.IndexFunc(config.CacheBehaviors, func(b behavior) bool { return glob.Match(b.PathPattern, r.URL.EscapedPath()) }); i >= 0 {
			chosen = config.CacheBehaviors[i]
		}
		for _, association := range chosen.FunctionAssociations {
			if err := s.runEdgeFunction(strings.TrimSuffix(association.FunctionARN, ".FunctionARN"), r); err != nil {
				http.Error(w, "the edge function failed: "+err.Error(), http.StatusServiceUnavailable)
				return
			}
		}
		proxy := httputil.ReverseProxy{
			Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(origins[chosen.TargetOriginID])
				r.Out.Header["X-Forwarded-Host"] = r.In.Header["X-Forwarded-Host"] // CloudFront passes it on, where this proxy would not
			},
			ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		}
		proxy.ServeHTTP(w, r)
	})
	return nil
}

// edgeRequest is a request as a CloudFront function sees it.
type edgeRequest struct {
	Method  string               `json:"method"`
	URI     string               `json:"uri"`
	Query   map[string]edgeValue `json:"querystring"`
	Headers map[string]edgeValue `json:"headers"`
}

type edgeValue struct {
	Value string `json:"value"`
}

// runEdgeFunction runs the template's own JavaScript, and changes the request as that says.
func (s *Stack) runEdgeFunction(id string, r *http.Request) error {
	var function struct{ FunctionCode string }
	if err := s.Template.Decode(id, &function); err != nil {
		return err
	}
	before := edgeRequest{Method: r.Method, URI: r.URL.EscapedPath(), Query: map[string]edgeValue{}, Headers: map[string]edgeValue{"host": {r.Host}}}
	for pair := range strings.FieldsFuncSeq(r.URL.RawQuery, func(c rune) bool { return c == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		before.Query[name] = edgeValue{value}
	}
	for name, value := range lastOf(r.Header) {
		before.Headers[strings.ToLower(name)] = edgeValue{value}
	}
	event, _ := json.Marshal(before) // it holds only text
	result, err := goja.New().RunString(fmt.Sprintf("%s\nJSON.stringify(handler({request: %s}))", function.FunctionCode, event))
	if err != nil {
		return err
	}
	var after edgeRequest
	if err := json.Unmarshal([]byte(result.String()), &after); err != nil {
		return err
	}
	r.Header = http.Header{}
	for name, header := range after.Headers {
		r.Header.Set(name, header.Value)
	}
	var pairs []string
	for name, parameter := range after.Query {
		pairs = append(pairs, name+"="+parameter.Value)
	}
	r.URL, err = url.ParseRequestURI(after.URI + "?" + strings.Join(pairs, "&"))
	return err
}
