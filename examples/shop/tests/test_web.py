def test_item_page(client):
    assert "$30.00" in client.get("/items/1").text


def test_quote(client):
    assert client.post("/api/quote", json={"items": [2]}).json == {"total": 600}


def test_placing_an_order(client):
    response = client.post("/api/orders", json={"email": "buyer@example.com", "items": [1]})
    assert response.status_code == 201
