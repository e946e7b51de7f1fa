// The files function begins and finishes uploads, and redirects downloads. The bytes go straight to and from S3.
package main

import (
	"factbus/shared/host/function"
	"factbus/shared/store/blobbucket"
)

func main() { function.Serve("files", function.WithBlobs(blobbucket.New)) }
