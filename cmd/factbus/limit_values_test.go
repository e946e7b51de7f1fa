package main

import "testing"

func TestARateIsShownAsItWasMeant(t *testing.T) {
	for typed, shown := range map[string]string{
		"5/s": "5/s", "300/m": "5/s", "100 / Min": "100/m", "0.5/s": "30/m", "1000/h": "1000/h", "7/day": "7/d", "0.5/d": "0.5/d",
		"0": "none", "None": "none", "0/s": "none",
	} {
		if rate, err := parseRate(typed); err != nil || formatRate(rate) != shown {
			t.Errorf("%q is shown as %s, %v; want %s", typed, formatRate(rate), err, shown)
		}
	}
	for _, typed := range []string{"", "5", "5/ms", "-1/s", "NaN/s", "inf/s", "/s", "1,5/s"} {
		if rate, err := parseRate(typed); err == nil {
			t.Errorf("%q is taken for %v", typed, rate)
		}
	}
}
