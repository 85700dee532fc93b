package actions_test

import (
	"log/slog"
	"reflect"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/admin/actions"
)

// This finds the actions by reflection, so that a new one cannot forget the gate. There is no catalog and
// no gateway, so an action that got past it would panic.
func TestEveryActionRefusesSomeoneWhoIsNoAdmin(t *testing.T) {
	t.Parallel()
	all := reflect.ValueOf(&actions.Actions{Guard: &admin.Guard{Log: slog.New(slog.DiscardHandler)}})
	caller := &identity.Principal{User: "bob", Write: true}

	checked := 0
	for method, action := range all.Methods() {
		if method.Name == "SignIn" {
			continue
		}
		arguments := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(caller)}
		for i := len(arguments); i < action.Type().NumIn(); i++ {
			arguments = append(arguments, reflect.Zero(action.Type().In(i)))
		}

		results := action.Call(arguments)
		err, _ := results[len(results)-1].Interface().(error)
		want := refusal.Forbidden
		if method.Name == "Approve" || method.Name == "Deny" {
			want = refusal.NotAnApprover
		}
		if refusal.CodeOf(err) != want {
			t.Errorf("%s gave %v", method.Name, err)
		}
		checked++
	}
	if checked < 22 {
		t.Errorf("only %d actions were found", checked)
	}
}
