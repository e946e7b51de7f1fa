package stack

import (
	"net/http"
	"net/http/httputil"
	"net/url"

	"factbus/infra/template"
)

// Bucket is the name of the stack's bucket, which is its id in the template.
const Bucket = "Files"

// callBucket passes a request on to S3. A presigned URL leads here too, so its user is held to the policy of the function that signed it.
func (in *instance) callBucket(w http.ResponseWriter, r *http.Request) {
	action := map[string]string{http.MethodPut: "s3:PutObject", http.MethodDelete: "s3:DeleteObject"}[r.Method]
	if action == "" {
		action = "s3:GetObject"
	}
	if !in.may(template.Access{Action: action, Resource: Bucket + ".Arn/" + r.PathValue("key")}) {
		http.Error(w, "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>", http.StatusForbidden)
		return
	}
	s3, _ := url.Parse(in.stack.Moto.URL) // a server's own URL
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(s3)
			r.Out.Host = r.In.Host // which is signed
		},
		ModifyResponse: func(answer *http.Response) error {
			// S3 admits that an object is missing only to those who may list the bucket.
			if answer.StatusCode == http.StatusNotFound && !in.may(template.Access{Action: "s3:ListBucket", Resource: Bucket + ".Arn"}) {
				answer.StatusCode = http.StatusForbidden
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	proxy.ServeHTTP(w, r)
}
