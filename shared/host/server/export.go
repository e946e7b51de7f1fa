package server

import (
	"net/http"

	"factbus/shared/core/backup"
	"factbus/shared/core/bus"
)

// export streams the bus. It is served only here, as a function cannot stream; on AWS the table is read directly.
func (s *Server) export(admin bus.Admin, w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/jsonl")
	if err := backup.Export(r.Context(), admin, w); err != nil {
		s.bus.Report(r.Context(), "an export failed", err)
		panic(http.ErrAbortHandler) // breaks the connection, so the client cannot take a part for the whole
	}
	return nil
}
