package console

import (
	"cmp"

	"toolgate/internal/call/approval"
	"toolgate/internal/entry/admin/actions"
)

// everyStatus is the value of the parameter "status" that lists all. Without one, the list has those that wait.
const everyStatus = "all"

type approvalsView struct {
	// Status is the parameter of that name, or its default.
	Status    string
	Approvals []*approval.Approval
	Pager     pager
}

func (c *console) showApprovals(r *request) error {
	query, err := r.readList(largeItems, "status")
	if err != nil {
		return err
	}
	chosen := cmp.Or(query.Filters.Get("status"), string(approval.Pending))
	status := approval.Status(chosen)
	if chosen == everyStatus {
		status = ""
	}

	held, err := c.Actions.Approvals(r.Context(), r.admin, status, query.Window)
	if err != nil {
		return err
	}
	return render(r, page{Template: "approvals", Title: "Approvals", Section: "approvals"}, approvalsView{
		Status:    chosen,
		Approvals: held.Items,
		Pager:     r.cursorPager(query, len(held.Items), held.Next, "call"),
	})
}

type approvalView struct {
	*approval.Approval
	Form   *form
	Values heldValues
	// MayDecide is whether to offer the buttons. SignIn leads back here as someone else.
	MayDecide bool
	SignIn    string
}

// IsOpen reports whether the call can still be denied.
func (v approvalView) IsOpen() bool {
	return v.Status == approval.Pending || v.Status == approval.Approved
}

func (c *console) showApproval(r *request) error {
	return c.renderApproval(r, &form{})
}

func (c *console) renderApproval(r *request, f *form) error {
	held, err := c.Actions.Approval(r.Context(), r.admin, r.PathValue("id"))
	if err != nil {
		return err
	}
	p := page{Template: "approval", Title: "Approve " + held.Tool, Section: "approvals", Status: f.status()}
	return render(r, p, approvalView{
		Approval:  held,
		Form:      f,
		Values:    newHeldValues(held.Content),
		MayDecide: actions.RequireDecider(r.admin, held.Request) == nil,
		SignIn:    c.signInPage(approval.PagePath + "/" + held.ID),
	})
}

func (c *console) decideBy(decide actions.DecideFunc) handler {
	return func(r *request) error {
		f, err := r.readForm()
		if err != nil {
			return err
		}
		decided, err := decide(r.Context(), r.admin, r.PathValue("id"), f.Values.Get("reason"))
		if err := f.refuse(err); err != nil {
			return err
		}
		if f.Refusal != nil {
			return c.renderApproval(r, f)
		}

		next := c.href("approvals", decided.ID)
		if decided.Status == approval.Approved {
			return r.done(next, "Approved. Tell the assistant to repeat the call, which then runs once.")
		}
		return r.done(next, "Denied. The assistant learns that when it repeats the call.")
	}
}
