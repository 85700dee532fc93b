package dynamo

import (
	"cmp"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"toolgate/internal/state/store"
)

type attributes = map[string]types.AttributeValue

const (
	expiresAttribute = "expires"
	// noRev stands for the revision of an item that something else wrote without one.
	noRev = "none"
)

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func encodeKey(key store.Key) attributes {
	return attributes{"pk": text(key.Partition), "sk": text(key.Sort)}
}

func encodeItem(it store.Item) attributes {
	raw := encodeKey(it.Key)
	raw["rev"], raw["format"], raw["data"] = text(it.Rev), number(int64(it.Format)), text(string(it.Data))
	if it.Expires != 0 {
		raw[expiresAttribute] = number(it.Expires)
	}
	return raw
}

// decodeItem leaves what is missing or of the wrong type at zero, so that the item reads as damaged.
func decodeItem(raw attributes) store.Item {
	str := func(name string) string {
		if s, ok := raw[name].(*types.AttributeValueMemberS); ok {
			return s.Value
		}
		return ""
	}
	num := func(name string) (n int64) {
		if s, ok := raw[name].(*types.AttributeValueMemberN); ok {
			n, _ = strconv.ParseInt(s.Value, 10, 64)
		}
		return n
	}
	return store.Item{
		Key: store.Key{Partition: str("pk"), Sort: str("sk")}, Rev: cmp.Or(str("rev"), noRev),
		Format: int(num("format")), Data: []byte(str("data")), Expires: num(expiresAttribute),
	}
}
