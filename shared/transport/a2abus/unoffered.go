package a2abus

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

// unoffered answers the methods that no card claims.
type unoffered struct{}

func noPush() error {
	return refuse(a2a.ErrPushNotificationNotSupported, "this bus sends no push notifications; get the task until it has ended")
}

func (unoffered) GetTaskPushConfig(context.Context, *a2a.GetTaskPushConfigRequest) (*a2a.PushConfig, error) {
	return nil, noPush()
}

func (unoffered) ListTaskPushConfigs(context.Context, *a2a.ListTaskPushConfigRequest) (*a2a.ListTaskPushConfigResponse, error) {
	return nil, noPush()
}

func (unoffered) CreateTaskPushConfig(context.Context, *a2a.PushConfig) (*a2a.PushConfig, error) {
	return nil, noPush()
}

func (unoffered) DeleteTaskPushConfig(context.Context, *a2a.DeleteTaskPushConfigRequest) error {
	return noPush()
}

func (unoffered) GetExtendedAgentCard(context.Context, *a2a.GetExtendedAgentCardRequest) (*a2a.AgentCard, error) {
	return nil, refuse(a2a.ErrUnsupportedOperation, "there is no extended card; fetch the ordinary one with your key to see its skills")
}
