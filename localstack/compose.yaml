# Not run by this project, whose machines have no Docker engine. README.md has the steps.
services:
  localstack:
    profiles: [localstack]
    image: localstack/localstack-pro
    environment:
      LOCALSTACK_AUTH_TOKEN: ${LOCALSTACK_AUTH_TOKEN:-}
    ports:
      - 127.0.0.1:4566:4566
      - 127.0.0.1:4510-4559:4510-4559
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock # it runs each function in a container

  dynamodb:
    profiles: [rest]
    image: amazon/dynamodb-local
    command: -jar DynamoDBLocal.jar -sharedDb -inMemory
    ports:
      - 127.0.0.1:8000:8000

networks:
  default:
    name: factbus
