package rules

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"factbus/shared/protocol"
)

func TestFiringsWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct{ name, zone, cron, from, want string }{
		{"an hour that is left out", "America/New_York", "30 2 * * *", "2027-03-13T00:00:00Z", "03-13 02:30 EST, 03-14 03:00 EDT, 03-15 02:30 EDT"},
		{"an hour that comes twice", "America/New_York", "30 1 * * *", "2027-11-06T00:00:00Z", "11-06 01:30 EDT, 11-07 01:30 EDT, 11-08 01:30 EST"},
		{"from within the repeated hour", "Europe/Berlin", "30 2 * * *", "2027-10-31T01:10:00Z", "11-01 02:30 CET"},
		{"east of Greenwich", "Europe/Berlin", "30 2 * * *", "2027-10-30T12:00:00Z", "10-31 02:30 CEST, 11-01 02:30 CET"},
		{"hourly in autumn", "America/New_York", "30 * * * *", "2027-11-07T05:00:00Z", "11-07 01:30 EDT, 11-07 01:30 EST, 11-07 02:30 EST"},
		{"hourly in spring", "America/New_York", "30 * * * *", "2027-03-14T06:00:00Z", "03-14 01:30 EST, 03-14 03:30 EDT"},
		{"a midnight that is left out", "America/Havana", "@daily", "2027-03-13T12:00:00Z", "03-14 01:00 CDT, 03-15 00:00 CDT"},
		{"half an hour", "Australia/Lord_Howe", "15 2 * * *", "2027-10-02T00:00:00Z", "10-03 02:30 +11, 10-04 02:15 +11"},
	} {
		t.Run(c.name, func(t *testing.T) {
			times, err := parseTiming(protocol.Timing{Cron: c.cron, Zone: c.zone})
			if err != nil {
				t.Fatal(err)
			}
			from, _ := time.Parse(time.RFC3339, c.from)
			var got []string
			for at := At(from); len(got) <= strings.Count(c.want, ","); {
				at = times.after(at)
				got = append(got, time.UnixMicro(int64(at)).In(times.(calendar).zone).Format("01-02 15:04 MST"))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAWrongTimingIsNamed(t *testing.T) {
	for timing, want := range map[protocol.Timing]string{
		{}:                                     "either cron or every_seconds",
		{Cron: "61 * * * *"}:                   "(61) above maximum",
		{Cron: "* * * *"}:                      "5 fields",
		{Cron: " "}:                            "is wrong",
		{Cron: "TZ=UTC"}:                       "holds a zone",
		{Cron: "@every 1s"}:                    "or an interval",
		{Cron: "0 0 30 2 *"}:                   "matches no day",
		{Cron: "* * 30 2 *"}:                   "matches no day",
		{Cron: "@daily", Zone: "Europe/Berln"}: `"Europe/Berln"`,
		{Cron: "@daily", Zone: "Local"}:        `"Local"`,
		{EverySeconds: 60, Zone: "UTC"}:        "only with a cron",
		{EverySeconds: 59}:                     "at most every 1m0s",
	} {
		_, err := NewSchedule("s", protocol.ScheduleSettings{Timing: timing, Task: protocol.Draft{Type: "t"}}, new(Key), time.Minute, 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", timing, err, want)
		}
	}
}
