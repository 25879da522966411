"""Every number here is made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.text.masking import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("联系13800138000。", "联系138********。"),
        ("vx13800138000/13900139000", "vx138********/139********"),
        ("+86 138 0013 8000", "+86 138 **** ****"),
        ("1.13800138000 2.138-0013-8000", "1.138******** 2.138-****-****"),
        ("１３８００１３８０００", "１３８********"),
        ("（010）65550100、0571-85550100", "（010）********、0571-********"),
        ("电话：65550100", "电话：********"),
        ("身份证11010519491231002X号", "身份证11****************号"),
        ("身份证号码为110105491231002", "身份证号码为***************"),
        ("0912-345-678 A123456789", "0912-***-*** A*********"),
        ("Call (415) 555-0100 or +44 20 7946 0000.", "Call (415) ***-**** or +44 ** **** ****."),
    ],
)
def test_personal_numbers_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "拨打12315或400-800-1234",
        "罚款13500000000元",
        "2026-05-03 14:05:00至2026.05.04",
        "条码6901234567892，批号20260503",
        "许可证SC10611010500123，信用代码91110105MA01234567",
        "抽样单号XC23110105000130001，GB 2760-2024",
        "检出0.13800138000毫克，圆周率3.141592653589",
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text


@given(
    st.lists(st.sampled_from(["138", "0013", "8000", "010", "-", " ", "+", "电话", "元", "X", "19900101"])).map("".join)
)
def test_masking_only_turns_digits_into_asterisks(text):
    assert all(new == old or (new == "*" and old.isalnum()) for old, new in zip(text, mask(text), strict=True))


def test_only_the_digits_change():
    assert mask("电话１３８　００１３－８０００") == "电话１３８　****－****"
