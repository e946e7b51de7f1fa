package server

import (
	"net/http"

	"factbus/shared/core/backup"
	"factbus/shared/core/bus"
)

// export streams the bus. It is served only here, as a function cannot stream; on AWS the table is read directly.
func (s *Server) export(admin bus.Admin, w http.ResponseWriter, r *http.Request) error {
	return s.stream(admin, "", w, r, func() error { return backup.Export(r.Context(), admin, w) })
}

func (s *Server) exportSpace(owner bus.Owner, w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("id")
	if _, err := owner.RecordsOf(r.Context(), name); err != nil {
		return err
	}
	return s.stream(owner.Admin, name, w, r, func() error { return backup.ExportSpace(r.Context(), owner, name, w) })
}

func (s *Server) stream(admin bus.Admin, space string, w http.ResponseWriter, r *http.Request, export func() error) error {
	if err := admin.Record(r.Context(), "export", space, nil); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/jsonl")
	if err := export(); err != nil {
		s.bus.Report(r.Context(), "an export failed", err)
		panic(http.ErrAbortHandler) // breaks the connection, so the client cannot take a part for the whole
	}
	return nil
}
